//! Dominator trees, by Lengauer and Tarjan's "A Fast Algorithm for Finding Dominators in a Flowgraph" (1979).
//!
//! The iterative algorithm is shorter, but quadratic on a loop with thousands of exits.

const NONE: usize = usize::MAX;

/// Lists of neighbours, in one vector.
pub struct Edges {
    starts: Vec<usize>,
    targets: Vec<usize>,
}

impl Edges {
    /// Groups `(from, to)` pairs by their source, keeping their order.
    pub fn new(nodes: usize, pairs: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 2];
        pairs.clone().for_each(|(from, _)| starts[from + 2] += 1);
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut targets = vec![0; starts[nodes + 1]];
        for (from, to) in pairs {
            targets[starts[from + 1]] = to;
            starts[from + 1] += 1;
        }
        Self { starts, targets }
    }

    pub fn of(&self, node: usize) -> &[usize] {
        &self.targets[self.starts[node]..self.starts[node + 1]]
    }
}

/// Dominance among the nodes that node 0 reaches.
pub struct Dominators {
    /// The reachable nodes, each before its successors, back edges aside.
    pub reverse_postorder: Vec<usize>,
    /// Each node's place in that order.
    rank: Vec<usize>,
    immediate: Vec<usize>,
    /// The numbers that a preorder walk of the tree gives to each node's subtree.
    subtree: Vec<(usize, usize)>,
}

impl Dominators {
    pub fn new(nodes: usize, edges: &[(usize, usize)]) -> Self {
        let search = Search::new(nodes, &Edges::new(nodes, edges.iter().copied()));
        let reachable = edges.iter().filter(|&&(from, _)| search.number[from] != NONE);
        let predecessors = Edges::new(nodes, reachable.map(|&(from, to)| (search.number[to], search.number[from])));
        let tree = immediate_dominators(&search.parent, &predecessors);

        // A dominator has a lower number than the nodes below it, so two sweeps lay the subtrees out.
        let mut sizes = vec![1; tree.len()];
        for number in (1..tree.len()).rev() {
            sizes[tree[number]] += sizes[number];
        }
        let mut immediate = vec![NONE; nodes];
        let mut subtree = vec![(NONE, NONE); nodes];
        let mut next_free = vec![1; tree.len()];
        subtree[0] = (0, tree.len());
        for number in 1..tree.len() {
            let node = search.preorder[number];
            let start = next_free[tree[number]];
            next_free[tree[number]] += sizes[number];
            next_free[number] = start + 1;
            immediate[node] = search.preorder[tree[number]];
            subtree[node] = (start, start + sizes[number]);
        }
        let mut reverse_postorder = search.postorder;
        reverse_postorder.reverse();
        let mut rank = search.number;
        reverse_postorder.iter().enumerate().for_each(|(place, &node)| rank[node] = place);
        Self { reverse_postorder, rank, immediate, subtree }
    }

    pub fn is_reachable(&self, node: usize) -> bool {
        self.subtree[node].0 != NONE
    }

    pub fn immediate(&self, node: usize) -> Option<usize> {
        (self.immediate[node] != NONE).then(|| self.immediate[node])
    }

    /// Whether one node comes before another in the reverse postorder. An edge that does not closes a cycle.
    pub fn precedes(&self, first: usize, second: usize) -> bool {
        self.rank[first] < self.rank[second]
    }

    /// A reachable node dominates itself.
    pub fn dominates(&self, above: usize, below: usize) -> bool {
        let (start, end) = self.subtree[above];
        let (number, _) = self.subtree[below];
        start <= number && number < end
    }
}

/// A depth-first search from node 0.
struct Search {
    preorder: Vec<usize>,
    postorder: Vec<usize>,
    /// Each node's place in the preorder.
    number: Vec<usize>,
    /// The spanning tree, from number to number.
    parent: Vec<usize>,
}

impl Search {
    fn new(nodes: usize, successors: &Edges) -> Self {
        let mut search = Self { preorder: vec![0], postorder: Vec::new(), number: vec![NONE; nodes], parent: vec![0] };
        search.number[0] = 0;
        let mut stack = vec![(0, successors.of(0).iter())];
        while let Some((node, rest)) = stack.last_mut() {
            match rest.next() {
                Some(&next) if search.number[next] == NONE => {
                    search.number[next] = search.preorder.len();
                    search.preorder.push(next);
                    search.parent.push(search.number[*node]);
                    stack.push((next, successors.of(next).iter()));
                }
                Some(_) => {}
                None => search.postorder.extend(stack.pop().map(|(node, _)| node)),
            }
        }
        search
    }
}

/// The paper's simple variant, on preorder numbers.
fn immediate_dominators(parent: &[usize], predecessors: &Edges) -> Vec<usize> {
    let count = parent.len();
    let mut forest = Forest {
        ancestor: vec![NONE; count],
        label: (0..count).collect(),
        semi: (0..count).collect(),
        path: Vec::new(),
    };
    let mut dominator = vec![0; count];
    // Linked lists of the nodes that share a semidominator.
    let mut bucket = vec![NONE; count];
    let mut next_in_bucket = vec![NONE; count];
    for node in (1..count).rev() {
        for &predecessor in predecessors.of(node) {
            let lowest = forest.eval(predecessor);
            forest.semi[node] = forest.semi[node].min(forest.semi[lowest]);
        }
        next_in_bucket[node] = std::mem::replace(&mut bucket[forest.semi[node]], node);
        forest.ancestor[node] = parent[node];
        let mut waiting = std::mem::replace(&mut bucket[parent[node]], NONE);
        while waiting != NONE {
            let lowest = forest.eval(waiting);
            dominator[waiting] = if forest.semi[lowest] < forest.semi[waiting] { lowest } else { parent[node] };
            waiting = next_in_bucket[waiting];
        }
    }
    for node in 1..count {
        if dominator[node] != forest.semi[node] {
            dominator[node] = dominator[dominator[node]];
        }
    }
    dominator
}

struct Forest {
    ancestor: Vec<usize>,
    label: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The node with the lowest semidominator between `node` and its root. Compresses that path.
    fn eval(&mut self, node: usize) -> usize {
        let mut step = node;
        while self.ancestor[step] != NONE && self.ancestor[self.ancestor[step]] != NONE {
            self.path.push(step);
            step = self.ancestor[step];
        }
        while let Some(step) = self.path.pop() {
            let above = self.ancestor[step];
            if self.semi[self.label[above]] < self.semi[self.label[step]] {
                self.label[step] = self.label[above];
            }
            self.ancestor[step] = self.ancestor[above];
        }
        self.label[node]
    }
}

#[test]
fn a_node_dominates_what_its_removal_cuts_off() {
    let mut state = 1_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    for _ in 0..500 {
        let nodes = 1 + below(12);
        let edges: Vec<_> = (0..below(3 * nodes)).map(|_| (below(nodes), below(nodes))).collect();
        let reached = |edges: &[(usize, usize)]| Search::new(nodes, &Edges::new(nodes, edges.iter().copied())).preorder;
        let dominators = Dominators::new(nodes, &edges);
        for above in 0..nodes {
            let others: Vec<_> = edges.iter().copied().filter(|&(from, _)| from != above).collect();
            for node in reached(&edges) {
                let expected = node == above || !reached(&others).contains(&node);
                assert_eq!(dominators.dominates(above, node), expected, "{above} over {node} in {edges:?}");
            }
        }
    }
}
