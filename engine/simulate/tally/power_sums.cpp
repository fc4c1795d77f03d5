#include "simulate/tally/power_sums.h"

#include <gmpxx.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace oddsmith {
namespace {

constexpr std::uint64_t kPlusInfinity = 1;
constexpr std::uint64_t kMinusInfinity = 2;
constexpr int kMantissaBits = 53;

template <std::size_t N>
void add_to(std::array<std::uint64_t, N>& sum, const std::array<std::uint64_t, N>& term) {
  __uint128_t carry = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < N; ++i) {
    carry += static_cast<__uint128_t>(sum[i]) + term[i];
    sum[i] = static_cast<std::uint64_t>(carry);
    carry >>= 64;
  }
}

template <std::size_t N>
void multiply(std::array<std::uint64_t, N>& number, std::uint64_t factor) {
  __uint128_t carry = 0;
#pragma GCC unroll 8
  for (std::uint64_t& word : number) {
    carry += static_cast<__uint128_t>(word) * factor;
    word = static_cast<std::uint64_t>(carry);
    carry >>= 64;
  }
}

/// A quotient of whole numbers, which may lie beyond the range of a double.
class Quotient {
 public:
  Quotient(const mpz_class& top, const mpz_class& bottom) {
    const auto bits = [](const mpz_class& x) {
      return static_cast<int>(mpz_sizeinbase(x.get_mpz_t(), 2));
    };
    exponent_ = bits(top) - bits(bottom) - 61;
    exponent_ -= exponent_ & 1;
    const mpz_class digits = exponent_ < 0 ? mpz_class((top << -exponent_) / bottom)
                                           : mpz_class((top >> exponent_) / bottom);
    digits_ = static_cast<double>(digits.get_si());
  }

  /// The quotient, and its square root, times 2^`scale`.
  double value(int scale = 0) const { return std::ldexp(digits_, exponent_ + scale); }
  double root(int scale) const { return std::ldexp(std::sqrt(digits_), exponent_ / 2 + scale); }

 private:
  double digits_;
  int exponent_;  ///< Even.
};

/// From the sums of the powers of `count` whole numbers, each standing for itself times 2^`unit`.
SampleMoments moments_of(const std::array<mpz_class, 4>& sums, std::uint64_t count, int unit) {
  const auto& [s1, s2, s3, s4] = sums;
  const mpz_class n = count;
  SampleMoments moments{.mean = Quotient(s1, n).value(unit)};
  if (count < 2) return moments;

  const mpz_class square = s1 * s1;
  const mpz_class second = n * s2 - square;  // The second central moment, times n^2.
  const auto size = static_cast<double>(count);
  moments.sd = Quotient(second, n * (n - 1)).root(unit);
  moments.mean_se = moments.sd / std::sqrt(size);
  moments.sd_se = 0;
  if (second == 0) return moments;

  const mpz_class fourth = n * (n * (n * s4 - 4 * s1 * s3) + 6 * square * s2) - 3 * square * square;
  const double kurtosis = Quotient(fourth, second * second).value();
  moments.sd_se = moments.sd / 2 * std::sqrt((kurtosis - (size - 3) / (size - 1)) / size);
  return moments;
}

}  // namespace

PowerSums::Scale& PowerSums::scale(std::int32_t exponent, std::int32_t sign) {
  const auto key = [](const Scale& scale) { return std::pair(scale.exponent, scale.sign); };
  const auto place = std::ranges::lower_bound(scales_, std::pair(exponent, sign), {}, key);
  if (place != scales_.end() && key(*place) == std::pair(exponent, sign)) return *place;
  return *scales_.insert(place, {.exponent = exponent, .sign = sign});
}

void PowerSums::add(double value, std::uint64_t times) {
  count_ += times;
  if (value == 0 || times == 0) return;
  if (!std::isfinite(value)) {
    unbounded_ |= (value < 0 ? 0 : kPlusInfinity) | (value > 0 ? 0 : kMinusInfinity);
    return;
  }
  double mantissa = std::abs(value);
  int exponent = 0;
  if (!is_whole(mantissa)) {
    mantissa = std::frexp(mantissa, &exponent) * kMaxWhole;
    exponent -= kMantissaBits;
  }
  Wide power{times};
#pragma GCC unroll 4
  for (Wide& sum : scale(exponent, value < 0 ? -1 : 1).sums) {
    multiply(power, static_cast<std::int64_t>(mantissa));
    add_to(sum, power);
  }
}

void PowerSums::merge(const PowerSums& other) {
  count_ += other.count_;
  unbounded_ |= other.unbounded_;
  for (const Scale& theirs : other.scales_) {
    Scale& ours = scale(theirs.exponent, theirs.sign);
    for (std::size_t p = 0; p < kPowers; ++p) add_to(ours.sums[p], theirs.sums[p]);
  }
}

SampleMoments PowerSums::moments() const {
  if (unbounded_ == kPlusInfinity) return {.mean = kInfinity};
  if (unbounded_ == kMinusInfinity) return {.mean = -kInfinity};
  if (unbounded_ != 0 || count_ == 0) return {};

  const int unit = scales_.empty() ? 0 : scales_.front().exponent;
  std::array<mpz_class, kPowers> sums;
  mpz_class term;
  for (const Scale& scale : scales_) {
    for (std::size_t p = 0; p < kPowers; ++p) {
      const Wide& words = scale.sums[p];
      mpz_import(term.get_mpz_t(), words.size(), -1, sizeof(words[0]), 0, 0, words.data());
      term <<= (p + 1) * static_cast<std::size_t>(scale.exponent - unit);
      if (scale.sign < 0 && p % 2 == 0) term = -term;
      sums[p] += term;
    }
  }
  return moments_of(sums, count_, unit);
}

void PowerSums::write(ByteWriter& out) const {
  out.number(count_);
  out.number(unbounded_);
  out.array(scales_);
}

void PowerSums::read(ByteReader& in) {
  count_ = in.number();
  unbounded_ = in.number();
  in.array(scales_);
}

}  // namespace oddsmith
