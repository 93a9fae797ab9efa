// What every test shader can use.
[[vk::binding(0, 3)]] StructuredBuffer<int> Zero;
[[vk::binding(0, 2)]] RWStructuredBuffer<uint> Results;

// Adding this hides a value from the compiler, and leaves its type alone.
#define Z Zero[0]

static uint words_put;
static bool reports = true;

void put_word(uint word) {
  if (reports) Results[words_put++] = word;
}

void put_lane(bool lane) { put_word('u'); put_word(lane); }
void put_lane(uint lane) { put_word('u'); put_word(lane); }
void put_lane(int lane) { put_word('i'); put_word(lane); }
void put_lane(float lane) { put_word('f'); put_word(asuint(lane)); }
void put_lane(half lane) { put_lane((float)lane); }
void put_lane(double lane) { put_lane((float)lane); }

// Writes the count of lanes, and then each one's kind and bits, row by row.
template <class T> void put(T value) {
  put_word(1);
  put_lane(value);
}

template <class T, int N> void put(vector<T, N> value) {
  put_word(N);
  for (int lane = 0; lane < N; ++lane) put_lane(value[lane]);
}

template <class T, int R, int C> void put(matrix<T, R, C> value) {
  put_word(R * C);
  for (int row = 0; row < R; ++row)
    for (int column = 0; column < C; ++column) put_lane(value[row][column]);
}
