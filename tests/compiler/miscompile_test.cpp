#include <gtest/gtest.h>

#include <vector>

namespace {

[[gnu::noinline]] double last_of(const std::vector<double>& numbers) { return numbers.back(); }

// With AVX-512 on, g++ 12.2 fills all four with a third, unless the build limits its moves to 128
// bits. This file alone is built with -O2 -march=native, as the kernels are built for AVX-512.
TEST(Compiler, KeepsTheLastElementOfAnInitialiser) {
  EXPECT_EQ(last_of(std::vector<double>{1. / 3, 1. / 3, 1. / 3, 0}), 0);
}

}  // namespace
