#include "input/table/annotations.h"

#include <algorithm>

#include "input/table/folding.h"
#include "input/table/numeral.h"
#include "input/table/phrases.h"

namespace oddsmith::table {
namespace {

const std::initializer_list<std::string_view> kTimesSigns{"x", "×", "✕"};

bool take_any_of(std::string_view& word, std::initializer_list<std::string_view> prefixes) {
  const auto* found = std::ranges::find_if(prefixes, [&](auto p) { return word.starts_with(p); });
  if (found != prefixes.end()) word = trimmed(word.substr(found->size()));
  return found != prefixes.end();
}

void take_approximation(std::string_view& word) {
  take_any_of(word, {"~", "≈", "∼", "approx.", "about ", "ca.", "约", "約"});
}

/// Takes one footnote mark or remark off the end of `word`.
bool take_annotation(std::string_view& word, AnnotatedNumber& cell) {
  for (const std::string_view mark : {"*", "†", "‡"}) {
    if (!word.ends_with(mark)) continue;
    word = trimmed(word.substr(0, word.size() - mark.size()));
    return true;
  }
  const bool is_remark = word.ends_with(')');
  const std::size_t open = word.rfind(is_remark ? '(' : '[');
  if ((!is_remark && !word.ends_with(']')) || open == std::string_view::npos) return false;
  const std::string_view inside = trimmed(word.substr(open + 1, word.size() - open - 2));
  if (mentions_scale(inside) || (is_remark && std::ranges::any_of(inside, is_digit))) return false;
  cell.has_remark = cell.has_remark || is_remark;
  word = trimmed(word.substr(0, open));
  return true;
}

/// Takes `2 x` off the front of `word`. A `*` is left, for `2*1/128` is a product.
double take_repeats(std::string_view& word) {
  const std::string_view digits = word.substr(0, word.find_first_not_of("0123456789"));
  std::string_view rest = trimmed(word.substr(digits.size()));
  const std::optional<double> count = read_plain_number(digits);
  if (!count || digits[0] == '0' || !take_any_of(rest, kTimesSigns)) return 1;
  word = rest;
  return *count;
}

/// Takes `x 2` off the end of `word`.
double take_trailing_repeats(std::string_view& word) {
  const std::string_view digits = word.substr(word.find_last_not_of("0123456789") + 1);
  const std::string_view rest = trimmed(word.substr(0, word.size() - digits.size()));
  const std::optional<double> count = read_plain_number(digits);
  for (const std::string_view sign : kTimesSigns) {
    if (!count || digits[0] == '0' || !rest.ends_with(sign)) continue;
    word = trimmed(rest.substr(0, rest.size() - sign.size()));
    return *count;
  }
  return 1;
}

}  // namespace

std::optional<AnnotatedNumber> read_annotated(std::string_view text) {
  if (text.find_first_not_of("0123456789.,%/") == std::string_view::npos) return std::nullopt;
  const std::string whole = folded(text);
  std::string_view word = whole;
  AnnotatedNumber cell;
  while (take_annotation(word, cell)) {
  }
  take_approximation(word);
  cell.repeats = take_repeats(word);
  if (cell.repeats == 1) cell.repeats = take_trailing_repeats(word);
  take_approximation(word);
  cell.is_word = is_certainty(word);
  if (!cell.is_word && (word == whole || !(is_numeral(word) || split_range(word)))) {
    return std::nullopt;
  }
  cell.number = cell.is_word ? "100%" : word;
  return cell;
}

std::optional<RangeEnds> split_range(std::string_view word) {
  for (const std::string_view dash : {"-", "~", "—", "‐", "‑", "..", "…", " to ", "至", "到"}) {
    for (auto at = word.find(dash); at != std::string_view::npos; at = word.find(dash, at + 1)) {
      const RangeEnds ends{trimmed(word.substr(0, at)), trimmed(word.substr(at + dash.size()))};
      if (is_numeral(ends.from) && is_numeral(ends.to)) return ends;
    }
  }
  return std::nullopt;
}

}  // namespace oddsmith::table
