#include "input/table/header.h"

#include <algorithm>

#include "base/text.h"
#include "input/table/folding.h"
#include "input/table/limits.h"
#include "input/table/phrases.h"
#include "input/table/shape_hints.h"

namespace oddsmith::table {
namespace {

bool has_number(std::span<const SheetCell> cells) {
  return std::ranges::any_of(cells, [](const SheetCell& cell) { return is_numeral(cell.text); });
}

/// `Needed` or `Need (min)` for `need`.
bool is_decorated(std::string_view word, std::string_view key) {
  if (!word.starts_with(key)) return false;
  const std::string_view rest = trimmed(word.substr(key.size()));
  return is_among(rest, "|s|ed|*|:|.|?|") || rest.starts_with('(') || rest.starts_with('[');
}

/// Whether one letter is missing or added, or two neighbours are swapped. Changing a letter makes
/// other real words, such as `rare` and `date` of `rate`.
bool is_misspelt(std::string_view word, std::string_view key) {
  constexpr std::size_t kShortestKey = 4;
  if (key.size() < kShortestKey) return false;
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(word, key).in1 - word.begin());
  word.remove_prefix(same);
  key.remove_prefix(same);
  if (word.size() < key.size()) std::swap(word, key);
  // `rate2` is a column beside `rate`.
  if (word.empty() || !is_lower(word[0])) return false;
  if (word.size() > key.size()) return word.substr(1) == key;
  return word.size() > 1 && word[0] == key[1] && word[1] == key[0] &&
         word.substr(2) == key.substr(2);
}

bool has_number_below(const Sheet& sheet, const SheetRow& header, std::uint32_t column) {
  const std::span<const SheetRow> below = sheet.rows().subspan(&header - sheet.rows().data());
  return std::ranges::any_of(below.first(std::min(below.size(), kHeaderSearchRows)),
                             [&](const SheetRow& row) {
                               const SheetCell* cell = sheet.find(row, column);
                               return cell != nullptr && is_numeral(cell->text);
                             });
}

void refuse_twins(const Sheet& sheet, const Header& header) {
  std::map<std::pair<std::string, std::optional<std::uint32_t>>, std::uint32_t> columns;
  for (const Field& field : header.fields) {
    if (field.is_no_drop) continue;
    const auto [first, is_new] =
        columns.emplace(std::pair(field.wanted.key, field.entry), field.column);
    if (is_new) continue;
    sheet.refuse(header.row->number, field.column,
                 fmt::format("columns {} and {} are both headed {}; rename or remove one",
                             first->second, field.column, ticked(field.heading)));
  }
}

/// The entry of a wide table that `word` heads under a pattern such as `item*`: one more than its
/// number, or 0 if it has none, as the first of `item`, `item2` and `item3`.
std::optional<std::uint32_t> entry_of(std::string_view word, std::string_view pattern) {
  constexpr std::size_t kMostDigits = 9;
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return std::nullopt;
  const std::string_view ending = pattern.substr(star + 1);
  for (std::string_view text : {word, split_heading(word).title}) {
    if (text.size() < pattern.size() - 1 || !text.starts_with(pattern.substr(0, star)) ||
        !text.ends_with(ending)) {
      continue;
    }
    text = text.substr(star, text.size() - star - ending.size());
    if (text.empty()) return 0;
    text.remove_prefix(std::min(text.find_first_not_of(" _.#-"), text.size()));
    if (is_digits(text) && text.size() <= kMostDigits) return std::stoul(std::string(text)) + 1;
  }
  return std::nullopt;
}

/// Headers with no number are an entry only together: `Prob` beside `Item1` and `Prob1` is not.
void drop_partial_first_entry(Header& header) {
  std::set<std::string> keys;
  for (const Field& field : header.fields) {
    if (field.entry) keys.insert(field.wanted.key);
  }
  if (std::ranges::count(header.fields, 0U, &Field::entry) >= std::ssize(keys)) return;
  std::set<std::string> numbered;
  for (const Field& field : header.fields) {
    if (field.entry > 0U) numbered.insert(field.wanted.key);
  }
  std::erase_if(header.fields, [&](const Field& field) {
    return field.entry == 0U && numbered.contains(field.wanted.key);
  });
}

}  // namespace

std::optional<double> Field::whole(const TableSource& source) const {
  if (takes_unit() && source.per) return source.per;
  return takes_unit() || wanted.holds == Holds::kAny ? unit : std::nullopt;
}

std::vector<Field> Field::parts() const {
  if (packed == nullptr) return {*this};
  std::vector<Field> fields;
  for (const TableColumn& part : packed->parts()) {
    fields.push_back({part, column, heading, unit, one_in && part.holds == Holds::kChance});
  }
  return fields;
}

const Field* Header::find(std::string_view key) const {
  const auto field = std::ranges::find_if(fields, [&](auto& f) { return f.wanted.key == key; });
  return field != fields.end() ? &*field : nullptr;
}

bool Header::has_entries() const {
  return std::ranges::any_of(fields, [](const Field& f) { return f.entry || f.packed != nullptr; });
}

const Field* Header::field_at(std::uint32_t column) const {
  const auto field = std::ranges::lower_bound(fields, column, {}, &Field::column);
  return field != fields.end() && field->column == column ? &*field : nullptr;
}

HeaderSearch::HeaderSearch(const TableLayout& layout, const TableSource& source)
    : layout_(layout), source_(source) {
  for (const PackedPattern& pattern : source.packed) {
    wanted_.push_back({{.key = pattern.heading(), .holds = Holds::kAny},
                       folded(pattern.heading()),
                       true,
                       &pattern});
  }
  // A header that the config names comes first, so that it wins over a key of the same name.
  for (const auto& [key, heading] : source.headers) {
    const auto known = std::ranges::find(layout.columns, key, &TableColumn::key);
    const TableColumn column =
        known != layout.columns.end() ? *known : TableColumn{.key = key, .holds = Holds::kAny};
    wanted_.push_back({column, folded(heading), true});
    wanted_.back().column.aliases.clear();
    wanted_.back().column.skipped_because.clear();
  }
  for (const TableColumn& column : layout.columns) {
    const auto packs = [&](const PackedPattern& pattern) { return pattern.has(column.key); };
    if (source.headers.contains(column.key) || source.copies.contains(column.key) ||
        source.unwanted.contains(folded(column.key)) || std::ranges::any_of(source.packed, packs)) {
      continue;
    }
    wanted_.push_back({column, folded(column.key), column.required});
  }
  if (source.where == nullptr) return;
  for (const Value& entry : source.where->as_table()) where_.insert(folded(entry.key));
}

const HeaderSearch::Wanted* HeaderSearch::match(const SheetCell& cell) const {
  const std::string word = folded(cell.text);
  const Wanted* found = nullptr;
  for (const Wanted& wanted : wanted_) {
    if (wanted.heading != word) continue;
    // Parameters may differ in letter case alone.
    if (wanted.needed || wanted.column.key == cell.text) return &wanted;
    if (found == nullptr) found = &wanted;
  }
  if (found != nullptr) return found;
  const auto varied = std::ranges::find_if(wanted_, [&](const Wanted& wanted) {
    const TableColumn& column = wanted.column;
    if (entry_of(word, wanted.heading)) return true;
    if (!column.aliases.empty()) {
      return std::ranges::count(column.aliases, squeezed(word)) > 0 &&
             !source_.unwanted.contains(word);
    }
    const bool is_rate = column.holds == Holds::kChance || column.takes_unit;
    if ((!is_rate && column.holds != Holds::kAny) || !word.starts_with(wanted.heading))
      return false;
    const Heading heading = split_heading(word);
    return heading.title == wanted.heading && (is_rate || !heading.one_in);
  });
  return varied != wanted_.end() ? &*varied : nullptr;
}

/// In a header of two rows, a cell that is merged over both stands in the upper one.
std::vector<const SheetCell*> HeaderSearch::headings(const Sheet& sheet,
                                                     const SheetRow& row) const {
  std::vector<const SheetCell*> cells;
  for (const SheetCell& cell : sheet.cells(row)) cells.push_back(&cell);
  const SheetRow* above = sheet.find_row(row.number - 1);
  if (above == nullptr || source_.skip_rows.contains(above->number) ||
      has_number(sheet.cells(*above)) ||
      std::ranges::none_of(cells, [&](const SheetCell* cell) { return match(*cell); })) {
    return cells;
  }
  for (const SheetCell& cell : sheet.cells(*above)) {
    if (sheet.find(row, cell.column) == nullptr && match(cell) != nullptr) cells.push_back(&cell);
  }
  std::ranges::sort(cells, {}, &SheetCell::column);
  return cells;
}

std::set<const HeaderSearch::Wanted*> HeaderSearch::matches(const Sheet& sheet,
                                                            const SheetRow& row) const {
  std::set<const Wanted*> found;
  for (const SheetCell* cell : headings(sheet, row)) found.insert(match(*cell));
  std::erase_if(found, [](const Wanted* wanted) {
    return wanted == nullptr || !wanted->column.skipped_because.empty() ||
           (wanted->column.is_incidental && !wanted->needed);
  });
  return found;
}

/// A column without which `found` is no header, or null.
const HeaderSearch::Wanted* HeaderSearch::first_missing(
    const std::set<const Wanted*>& found) const {
  const Wanted* choice = nullptr;
  bool chosen = std::ranges::any_of(source_.packed, [&](const PackedPattern& pattern) {
    return std::ranges::any_of(layout_.one_of, [&](const auto& key) { return pattern.has(key); });
  });
  for (const Wanted& wanted : wanted_) {
    if (wanted.needed && !found.contains(&wanted)) return &wanted;
    if (std::ranges::count(layout_.one_of, wanted.column.key) == 0) continue;
    chosen = chosen || found.contains(&wanted);
    if (choice == nullptr) choice = &wanted;
  }
  return chosen ? nullptr : choice;
}

HeaderSearch::Fit HeaderSearch::fit(const Sheet& sheet, const SheetRow& row) const {
  const std::set<const Wanted*> found = matches(sheet, row);
  return {.complete = !found.empty() && first_missing(found) == nullptr,
          .wanted = found.size(),
          .wordy = !has_number(sheet.cells(row)),
          .width = row.cell_count};
}

std::pair<const SheetRow*, HeaderSearch::Fit> HeaderSearch::best_row(const Sheet& sheet) const {
  if (source_.header_row) {
    const SheetRow* row = sheet.find_row(*source_.header_row);
    return {row, row != nullptr ? fit(sheet, *row) : Fit{}};
  }
  std::pair<const SheetRow*, Fit> best;
  for (const SheetRow& row : sheet.rows().first(std::min(sheet.rows().size(), kHeaderSearchRows))) {
    if (source_.skip_rows.contains(row.number)) continue;
    const Fit next = fit(sheet, row);
    if (best.first == nullptr || next > best.second) {
      best = {&row, next};
    } else if (best.second.complete && best.second.wanted >= 2 && !next.wordy) {
      break;  // Data has begun, and a later header would hide it.
    }
  }
  return best;
}

void HeaderSearch::refuse_missing(const Sheet& sheet, const Header& header) const {
  const SheetRow& row = *header.row;
  const std::string where =
      sheet.quote(row) + (sheet.name.empty() ? " (" + sheet.format + ")" : "");
  const Wanted* missing = first_missing(matches(sheet, row));
  if (missing == nullptr) {
    std::vector<std::string> keys;
    keys.reserve(wanted_.size());
    for (const Wanted& wanted : wanted_) keys.push_back(wanted.column.key);
    sheet.refuse(row.number, 1,
                 fmt::format("no column in {} is headed by a name that the model reads; {}", where,
                             suggestion(sheet.cells(row)[0].text, keys)));
  }
  std::vector<std::string> choices{ticked(missing->heading)};
  for (const std::string& key : layout_.one_of) {
    if (!missing->needed && key != missing->column.key) choices.push_back(ticked(key));
  }
  std::string remedy = missing->packed == nullptr && !header.has_entries() && layout_.lists_drops
                           ? shape_hint(sheet, header, layout_)
                           : "";
  if (missing->packed != nullptr || layout_.is_sequence) {
    std::vector<std::string> present;
    present.reserve(header.headings.size());
    for (const SheetCell* cell : header.headings) present.emplace_back(cell->text);
    remedy = suggestion(missing->heading, present);
  } else if (remedy.empty()) {
    remedy = fmt::format(
        "rename one, or give its header as in {{ table = ..., columns = {{ {} = \"HEADER\" }} }}",
        missing->column.key);
  }
  sheet.refuse(
      row.number, 1,
      fmt::format("no column is headed {} in {}; {}", join(choices, " or "), where, remedy));
}

/// Skipping a column `Needed` would quietly give every row the default of `need`.
void HeaderSearch::refuse_near_misses(const Sheet& sheet, const Header& header) const {
  std::set<std::string_view> read;
  for (const Field& field : header.fields) read.insert(field.wanted.key);
  for (const SheetCell& cell : sheet.cells(*header.row)) {
    if (header.field_at(cell.column) != nullptr) continue;
    const std::string word = folded(cell.text);
    if (where_.contains(word) || source_.unwanted.contains(word)) continue;
    for (const Wanted& wanted : wanted_) {
      const TableColumn& column = wanted.column;
      const bool replaced = std::ranges::count(layout_.one_of, column.key) > 0;
      if (column.is_label() || !column.refuses_near_misses || replaced || read.contains(column.key))
        continue;
      if (!is_decorated(word, wanted.heading) &&
          !(is_misspelt(word, wanted.heading) &&
            (column.groups_rows || has_number_below(sheet, *header.row, cell.column)))) {
        continue;
      }
      sheet.refuse(header.row->number, cell.column,
                   fmt::format("the column {0} may be meant as `{1}`; read it with {{ table = ..., "
                               "columns = {{ {1} = \"HEADER\" }} }}, or skip it with {1} = false",
                               ticked(cell.text), column.key));
    }
  }
}

void HeaderSearch::add_field(const SheetCell& heading, Header& header) const {
  const std::string word = folded(heading.text);
  Field field{.column = heading.column, .heading = heading.text};
  const Wanted* wanted = match(heading);
  if (wanted == nullptr) {
    if (!layout_.keep_other_columns || is_remarks_heading(word) || is_comment(word) ||
        source_.unwanted.contains(word) || where_.contains(word)) {
      return;
    }
    field.wanted = {.key = composed(heading.text), .holds = Holds::kAny};
    field.is_other = true;
  } else if (!wanted->column.skipped_because.empty()) {
    if (where_.contains(word)) return;
    header.remarks[heading.column] =
        fmt::format("skipped column {}: {}", ticked(heading.text), wanted->column.skipped_because);
    return;
  } else {
    const Heading parts = split_heading(word);
    field.wanted = wanted->column;
    field.unit = parts.unit;
    field.one_in = parts.one_in;
    field.packed = wanted->packed;
    if (word != wanted->heading) field.entry = entry_of(word, wanted->heading);
  }
  const bool waits = field.wanted.is_incidental && !wanted->needed;
  (waits ? header.incidental : header.fields).push_back(std::move(field));
}

/// `MaxCount` with no `MinCount`, or beside `amount`, may be something else than an amount.
void HeaderSearch::drop_lone_aliases(Header& header) const {
  const bool stand_alone = std::ranges::all_of(layout_.columns, [&](const TableColumn& column) {
    const bool is_whole_range = column.ranges && column.skipped_because.empty();
    return header.find(column.key) != nullptr ? !is_whole_range : column.aliases.empty();
  });
  std::erase_if(header.fields, [&](const Field& field) {
    if (stand_alone || field.wanted.aliases.empty() || folded(field.heading) == field.wanted.key)
      return false;
    header.remarks.emplace(
        field.column,
        fmt::format("skipped column {}; to read it, write columns = {{ {} = \"{}\" }}",
                    ticked(field.heading), field.wanted.key, printable(field.heading)));
    return true;
  });
}

/// The column `nothing` is read as the table's weights or rates are.
void HeaderSearch::settle_no_drop(const Sheet& sheet, Header& header) const {
  const auto no_drop = std::ranges::find_if(
      header.fields, [](const Field& field) { return field.wanted.key == kNoDropKey; });
  if (!layout_.lists_drops || no_drop == header.fields.end()) return;
  if (!header.has_entries()) {
    sheet.refuse(header.row->number, no_drop->column,
                 "`nothing` is a column of a wide or packed table, which has one row for each "
                 "table; here, write the weight of no drop in a row called `Nothing`");
  }
  for (const Field& field : header.fields) {
    for (const Field& part : field.parts()) {
      if (std::ranges::count(layout_.one_of, part.wanted.key) > 0) no_drop->wanted = part.wanted;
    }
  }
  no_drop->is_no_drop = true;
}

Header HeaderSearch::find(const Sheet& sheet) const {
  const auto [row, row_fit] = best_row(sheet);
  if (row == nullptr) {
    sheet.refuse(source_.header_row.value_or(1), 1,
                 source_.header_row ? "`header_row` names this row, but it is empty"
                                    : "the table is empty; it needs a header and a row under it");
  }
  Header header{.row = row, .headings = headings(sheet, *row)};
  for (const SheetCell* cell : header.headings) add_field(*cell, header);
  if (!row_fit.complete) refuse_missing(sheet, header);
  drop_partial_first_entry(header);
  drop_lone_aliases(header);
  settle_no_drop(sheet, header);
  refuse_twins(sheet, header);
  refuse_near_misses(sheet, header);
  return header;
}

}  // namespace oddsmith::table
