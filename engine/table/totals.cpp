#include "table/totals.h"

#include <algorithm>
#include <cmath>

#include "table/body.h"
#include "table/folding.h"
#include "table/phrases.h"

namespace oddsmith::table {
namespace {

/// A total is often that of numbers which were then rounded for showing.
constexpr double kRounding = 0.005;

enum class Label : std::uint8_t {
  kOther,
  kMissing,  ///< The row lacks the name that the row above has.
  kHint,     ///< `Total drops`, or a SUM formula.
  kTotal
};

Label label_of(const Sheet& sheet, const Header& header, const Row& row, const Row* above) {
  Label label = Label::kOther;
  std::size_t words = 0;
  for (const Cell& cell : sheet.cells(row)) {
    const Field* field = header.field_at(cell.column);
    if (cell.sums && field != nullptr) label = std::max(label, Label::kHint);
    if (cell.kind != Cell::Kind::kText || is_digit(cell.text[0])) continue;
    if (field != nullptr && !is_rule(cell.text)) ++words;
    const std::string word = folded(cell.text);
    if (!mentions_total(word)) continue;
    // In a column of states or settings, `sum` may be a value like any other.
    const bool sure =
        is_total(word) && field != nullptr && field->wanted.holds != TableColumn::Holds::kAny;
    label = std::max(label, sure ? Label::kTotal : Label::kHint);
  }
  const auto filled = [&](const Field& field) { return sheet.find(row, field.column) != nullptr; };
  const auto required = [](const Field& field) { return field.wanted.required; };
  const bool whole_record = std::ranges::count_if(header.fields, required) > 2 &&
                            std::ranges::all_of(header.fields, filled);
  if (whole_record) return Label::kOther;
  if (label != Label::kOther || words > 0 || above == nullptr) return label;
  const bool lacks_name = std::ranges::any_of(header.fields, [&](const Field& field) {
    return field.wanted.holds == TableColumn::Holds::kText && !filled(field) &&
           sheet.find(*above, field.column) != nullptr;
  });
  return lacks_name ? Label::kMissing : label;
}

/// The sums of the columns, over all the data so far and since the last total.
class RunningSums {
 public:
  RunningSums(const Sheet& sheet, const Header& header, const CellReader& reader)
      : sheet_(sheet), header_(header), reader_(reader), sums_(header.fields.size()) {}

  /// Whether some number of `row` is a sum of `data`, to which rows are only ever added.
  bool add_up_to(const Row& row, std::span<const Row* const> data) {
    for (; added_ < data.size(); ++added_) {
      for_each_number(*data[added_], [](Sum& sum, double number) {
        sum.all += number;
        sum.recent += number;
      });
    }
    bool equal = false;
    for_each_number(row, [&](const Sum& sum, double number) {
      const double gap = std::min(std::abs(number - sum.all), std::abs(number - sum.recent));
      equal = equal || (number != 0 && gap <= kRounding * std::abs(number));
    });
    return equal;
  }

  bool has_number(const Row& row) {
    bool found = false;
    for_each_number(row, [&](const Sum& /*sum*/, double /*number*/) { found = true; });
    return found;
  }

  void begin_section() {
    for (Sum& sum : sums_) sum.recent = 0;
  }

 private:
  struct Sum {
    double all = 0;
    double recent = 0;
  };

  template <typename Visit>
  void for_each_number(const Row& row, const Visit& visit) {
    for (const Cell& cell : sheet_.cells(row)) {
      const Field* field = header_.field_at(cell.column);
      if (field == nullptr || field->wanted.holds == TableColumn::Holds::kText) continue;
      if (const auto number = reader_.number(row, cell, *field)) {
        visit(sums_[field - header_.fields.data()], number->value());
      }
    }
  }

  const Sheet& sheet_;
  const Header& header_;
  const CellReader& reader_;
  std::vector<Sum> sums_;
  std::size_t added_ = 0;
};

}  // namespace

std::vector<const Row*> without_totals(const Sheet& sheet, const Header& header,
                                       const CellReader& reader, std::span<const Row* const> rows,
                                       Account& account) {
  RunningSums sums(sheet, header, reader);
  std::vector<const Row*> data;
  for (const Row* row : rows) {
    const Label label = label_of(sheet, header, *row, data.empty() ? nullptr : data.back());
    const bool adds_up = label != Label::kOther && sums.add_up_to(*row, data);
    const auto refuse = [&](std::string_view doubt) {
      sheet.refuse(row->number, sheet.cells(*row)[0].column,
                   fmt::format("the row {} {}, {}", sheet.quote(*row), doubt, how_to_skip(*row)));
    };
    if (label == Label::kTotal && (adds_up || !sums.has_number(*row))) {
      account.skip(*row, "a total");
      sums.begin_section();
    } else if (label == Label::kTotal) {
      refuse("is called a total but is not the sum of the rows above; rename it");
    } else if (adds_up && data.size() > 1 && row == rows.back() && label == Label::kHint) {
      account.skip(*row, "a total");
    } else if (adds_up && data.size() > 1 && (row == rows.back() || label == Label::kHint)) {
      refuse("is the sum of the rows above, so it may be a total; give it another name");
    } else {
      data.push_back(row);
    }
  }
  return data;
}

}  // namespace oddsmith::table
