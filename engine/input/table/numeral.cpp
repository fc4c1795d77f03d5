#include "input/table/numeral.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <string>

#include "base/numbers.h"
#include "base/text.h"
#include "input/table/folding.h"

namespace oddsmith::table {
namespace {

constexpr std::size_t kLongestNumeral = 400;
constexpr int kLargestExponent = 9999;

struct Unit {
  std::string_view sign;
  int places;
};
constexpr std::array<Unit, 3> kSuffixes{{{"%", 2}, {"‰", 3}, {"‱", 4}}};
constexpr std::array<Unit, 5> kPrefixes{
    {{"%", 2}, {"百分之", 2}, {"千分之", 3}, {"万分之", 4}, {"萬分之", 4}}};
constexpr std::array<std::string_view, 4> kFractionBars{"/", "-in-", "in", "out of"};
/// These follow the denominator.
constexpr std::array<std::string_view, 2> kPartsOf{"分之", "分の"};

std::string_view take_digits(std::string_view& text) {
  const auto count =
      static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool take_minus(std::string_view& text) {
  return !take_prefix(text, "+") && take_prefix(text, "-");
}

/// Appends the digits before the decimal mark. False if their groups are not thousands.
bool take_whole_part(std::string_view& text, char thousands, std::string& digits) {
  const std::string_view head = take_digits(text);
  digits += head;
  if (text.empty() || (text[0] != thousands && text[0] != ' ' && text[0] != '\'')) return true;
  if (head.empty() || head.size() > 3 || head[0] == '0') return false;
  const char separator = text[0];
  std::size_t last = 0;
  while (take_prefix(text, {&separator, 1})) {
    const std::string_view group = take_digits(text);
    last = group.size();
    const bool indian = last == 2 && separator == ',';
    if (last != 3 && !indian) return false;
    digits += group;
  }
  return last == 3;
}

std::optional<int> read_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (!take_prefix(text, "e")) return std::nullopt;
  const bool negative = take_minus(text);
  if (!is_digits(text)) return std::nullopt;
  int size = 0;
  for (const char c : text) size = std::min(size * 10 + (c - '0'), kLargestExponent);
  return negative ? -size : size;
}

/// Moves the mark `places` to the left before rounding, so that 0.7% is exactly 0.007.
std::optional<double> read_decimal(std::string_view text, DecimalMark mark, int places = 0) {
  text = trimmed(text);
  const bool point = mark == DecimalMark::kPoint;
  const bool negative = take_minus(text);
  std::string digits;
  if (!take_whole_part(text, point ? ',' : '.', digits)) return std::nullopt;
  if (take_prefix(text, point ? "." : ",")) {
    const std::string_view fraction = take_digits(text);
    digits += fraction;
    places += static_cast<int>(fraction.size());
  }
  const std::optional<int> exponent = read_exponent(text);
  if (digits.empty() || !exponent) return std::nullopt;
  if (*exponent != places) digits.append("e").append(std::to_string(*exponent - places));
  const std::optional<double> size = read_plain_number(digits);
  return size && negative ? 0 - *size : size;
}

std::optional<Numeral> fraction(std::optional<double> above, std::optional<double> below) {
  if (!above || !below || *below <= 0 || !std::isfinite(*above / *below)) return std::nullopt;
  return Numeral{*above, *below, true};
}

/// People write `'1/20`, `="1/20"` or `0 1/20` to keep a spreadsheet from making a date.
std::string_view unguarded(std::string_view text) {
  if (text.size() > 3 && text.starts_with("=\"") && text.ends_with('"'))
    return text.substr(2, text.size() - 3);
  if (text.starts_with("0 ") && text.find('/') != std::string_view::npos && is_digit(text[2]))
    return text.substr(2);
  take_prefix(text, "'");
  return text;
}

std::string shortest(double x) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), x, std::chars_format::scientific).ptr};
}

/// The digits after the point in the shortest decimal for `x`.
int decimal_places(double x) {
  if (is_whole(x)) return 0;
  const std::string text = shortest(std::abs(x));
  const int e = static_cast<int>(text.find('e'));
  return std::max(e - 2, 0) - read_exponent(std::string_view(text).substr(e)).value_or(0);
}

/// That decimal divided by a power of ten.
double shifted(double x, int places) {
  return read_decimal(shortest(x), DecimalMark::kPoint, places).value_or(kNaN);
}

}  // namespace

double Numeral::value() const {
  if (denominator == 1) return numerator;
  // Dividing whole numbers rounds once, where 0.1 / 0.3 rounds three times.
  const int places = std::max(decimal_places(numerator), decimal_places(denominator));
  if (places <= 0) return numerator / denominator;
  const double above = shifted(numerator, -places);
  const double below = shifted(denominator, -places);
  return is_whole(above) && is_whole(below) ? above / below : numerator / denominator;
}

Numeral Numeral::out_of(double whole) const {
  const int places = static_cast<int>(std::lround(std::log10(whole)));
  const double exact = whole == std::pow(10.0, places) ? shifted(numerator, places) : kNaN;
  if (std::isfinite(exact)) return {exact, denominator, true};
  return {numerator, denominator * whole, true};
}

std::optional<Numeral> read_numeral(std::string_view text, DecimalMark mark) {
  if (text.empty() || text.size() > kLongestNumeral) return std::nullopt;
  if (text[0] >= 'A' && text[0] <= 'z') return std::nullopt;
  constexpr std::size_t kExactDigits = 15;
  if (text.size() <= kExactDigits && is_digits(text)) {
    return Numeral{std::accumulate(text.begin(), text.end(), 0.0,
                                   [](double sum, char c) { return 10 * sum + (c - '0'); })};
  }
  const std::string plain = folded(text);
  text = unguarded(plain);
  if (const auto number = read_decimal(text, mark)) return Numeral{*number};
  for (const auto& [sign, places] : kSuffixes) {
    if (!text.ends_with(sign)) continue;
    return fraction(read_decimal(text.substr(0, text.size() - sign.size()), mark, places), 1);
  }
  for (const auto& [sign, places] : kPrefixes) {
    if (!text.starts_with(sign)) continue;
    return fraction(read_decimal(text.substr(sign.size()), mark, places), 1);
  }
  for (const std::string_view bar : kFractionBars) {
    const std::size_t at = text.find(bar);
    if (at == std::string_view::npos) continue;
    return fraction(read_decimal(text.substr(0, at), mark),
                    read_decimal(text.substr(at + bar.size()), mark));
  }
  for (const std::string_view bar : kPartsOf) {
    const std::size_t at = text.find(bar);
    if (at == std::string_view::npos) continue;
    return fraction(read_decimal(text.substr(at + bar.size()), mark),
                    read_decimal(text.substr(0, at), mark));
  }
  return std::nullopt;
}

bool is_numeral(std::string_view text) {
  return read_numeral(text, DecimalMark::kPoint) || read_numeral(text, DecimalMark::kComma);
}

std::optional<double> read_plain_number(std::string_view text) {
  const std::optional<double> number = parse_number<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace oddsmith::table
