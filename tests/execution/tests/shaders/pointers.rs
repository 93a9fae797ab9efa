//! Pointers whose targets are known only at run time.

use execution_tests::shader::compute;

#[test]
fn a_pointer_is_loaded_through_a_chosen_pointer() {
    for (choice, expected) in [(0, [7, 2]), (1, [1, 7])] {
        let run = compute(
            "",
            "%a = alloca i32
            %b = alloca i32
            %to.a = alloca ptr
            %to.b = alloca ptr
            store i32 1, ptr %a
            store i32 2, ptr %b
            store ptr %a, ptr %to.a
            store ptr %b, ptr %to.b
            %choice = call i32 @in(i32 0)
            %first = icmp eq i32 %choice, 0
            %chosen = select i1 %first, ptr %to.a, ptr %to.b
            %target = load ptr, ptr %chosen
            store i32 7, ptr %target
            put i32 = load i32, ptr %a
            put i32 = load i32, ptr %b",
        );
        assert_eq!(run.input(&[choice]).run().rows[0], expected);
    }
}

#[test]
fn a_pointer_is_one_of_very_many() {
    let link = |n: u32| {
        format!(
            "%a{n} = alloca i32
            store i32 {n}, ptr %a{n}
            %is{n} = icmp eq i32 %choice, {n}
            %p{n} = select i1 %is{n}, ptr %a{n}, ptr %p{}\n",
            n - 1
        )
    };
    let chain: String = (1..=100).map(link).collect();
    let body = format!("%choice = call i32 @in(i32 0)\n%p0 = alloca i32\n{chain}put i32 = load i32, ptr %p100");
    for choice in [1, 50, 100] {
        assert_eq!(compute("", &body).input(&[choice]).run().rows[0], [choice]);
    }
}

#[test]
fn a_pointer_takes_very_many_steps() {
    let step = |n: u32| format!("%p{n} = getelementptr i8, ptr addrspace(10) %p{}, i32 %step\n", n - 1);
    let (steps, bytes): (String, Vec<_>) =
        ((1..=40).map(step).collect(), (0..128).map(|n| format!("i8 {n}")).collect());
    let run = compute(
        &format!("@bytes = internal addrspace(10) constant [128 x i8] [{}]", bytes.join(", ")),
        &format!(
            "%step = call i32 @in(i32 0)
            %p0 = getelementptr i8, ptr addrspace(10) @bytes, i32 1
            {steps}%byte = load i8, ptr addrspace(10) %p40
            put i32 = zext i8 %byte to i32"
        ),
    );
    assert_eq!(run.input(&[3]).run().rows[0], [121]);
}

#[test]
fn the_string_functions_that_optimisers_introduce() {
    let run = compute(
        r#"@one = constant [5 x i8] c"sp\FFr\00"
        @two = constant [5 x i8] c"spir\00"
        declare i32 @memcmp(ptr, ptr, i64)
        declare i32 @bcmp(ptr, ptr, i64)
        declare i64 @strlen(ptr)"#,
        "put i32 = call i32 @bcmp(ptr @one, ptr @two, i64 2)
        %order = call i32 @memcmp(ptr @one, ptr @two, i64 4)
        put i1 = icmp sgt i32 %order, 0
        %length = call i64 @strlen(ptr @two)
        put i32 = trunc i64 %length to i32",
    );
    assert_eq!(run.run().rows[0], [0, 1, 4]);
}

#[test]
fn a_pointer_lies_in_memory_as_its_address() {
    let run = compute(
        "",
        "%slot = alloca ptr
        %array = alloca [2 x i32]
        store [2 x i32] [i32 5, i32 6], ptr %array
        %step = call i32 @in(i32 0)
        %before = getelementptr i32, ptr %array, i32 %step
        store ptr %before, ptr %slot
        %address = load i64, ptr %slot
        %moved = add i64 %address, 8
        store i64 %moved, ptr %slot
        %second = load ptr, ptr %slot
        put i32 = load i32, ptr %second
        %number = sext i32 %step to i64
        %disguised = inttoptr i64 %number to ptr
        store ptr %disguised, ptr %slot
        put <2 x i32> = load <2 x i32>, ptr %slot",
    );
    assert_eq!(run.input(&[-1]).run().rows[0], [6, u32::MAX, u32::MAX]);
}
