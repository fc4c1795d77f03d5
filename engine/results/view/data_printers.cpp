#include <fmt/compile.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "results/view/printer.h"

namespace oddsmith {
namespace {

/// Gathers text, and prints it in large pieces.
class DataPrinter : public Printer {
 protected:
  explicit DataPrinter(const ResultTable& table) : table_(table) {}

  const std::vector<ResultField>& fields() const { return table_.fields(); }
  void put(std::string_view text) {
    text_ += text;
    if (text_.size() >= 1 << 16) flush();
  }
  void flush() {
    print_out(text_);
    text_.clear();
  }

  /// The cell as the format spells it. Only text and numbers that are not finite differ by format.
  void put_cell(const ResultField& field, double value) {
    if (const std::string* text = field.text_of(value)) return put(spelled(*text));
    if (field.is_boolean) return put(value != 0 ? "true" : "false");
    if (std::isnan(value)) return put(missing());
    if (std::isinf(value)) return put(spelled(value > 0 ? "inf" : "-inf"));
    std::array<char, 32> digits{};
    put({digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value)});
  }

  virtual std::string spelled(std::string_view text) const = 0;
  virtual std::string_view missing() const = 0;

 private:
  const ResultTable& table_;
  std::string text_;
};

class CsvPrinter : public DataPrinter {
 public:
  explicit CsvPrinter(const ResultTable& table) : DataPrinter(table) {
    std::string header;
    bool ascii = true;
    for (const ResultField& field : fields()) {
      for (std::size_t cell = 0; cell < field.width; ++cell) {
        header += (header.empty() ? "" : ",") + CsvPrinter::spelled(field.cell_name(cell));
      }
      ascii = ascii && std::ranges::all_of(field.texts, is_ascii);
    }
    // Excel needs the byte-order mark to see UTF-8. Plain ASCII is spared it, for other tools.
    if (!ascii || !is_ascii(header)) put("\xEF\xBB\xBF");
    put(header + "\n");
  }

  void add(Row row) override {
    for (const ResultField& field : fields()) {
      for (std::size_t cell = field.offset; cell < field.offset + field.width; ++cell) {
        put_cell(field, row[cell]);
        put(cell + 1 < row.size() ? "," : "\n");
      }
    }
  }

  void finish() override { flush(); }

 private:
  /// Spreadsheets in East Asian settings take the full-width signs too.
  static bool looks_like_formula(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    constexpr std::array kStarts{"=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠"};
    return std::ranges::any_of(kStarts, [&](const char* start) { return text.starts_with(start); });
  }

  std::string spelled(std::string_view text) const override {
    std::string cell = looks_like_formula(text) ? "'" : "";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
  }

  std::string_view missing() const override { return ""; }
};

class JsonPrinter : public DataPrinter {
 public:
  explicit JsonPrinter(const ResultTable& table) : DataPrinter(table) { put("["); }

  void add(Row row) override {
    put(std::exchange(has_rows_, true) ? ",\n{" : "\n{");
    for (const ResultField& field : fields()) {
      put_key(field.name, field.offset == 0);
      put_value(field, 0, row.subspan(field.offset, field.width));
    }
    put("}");
  }

  void finish() override {
    put(has_rows_ ? "\n]\n" : "]\n");
    flush();
  }

 private:
  void put_key(std::string_view key, bool is_first) {
    if (!is_first) put(", ");
    put(spelled(key));
    put(": ");
  }

  /// A series is an object, by label.
  void put_value(const ResultField& field, std::size_t dimension, Row cells) {
    if (dimension == field.labels.size()) return put_cell(field, cells.front());
    const std::vector<std::string>& labels = field.labels[dimension];
    const std::size_t each = cells.size() / labels.size();
    put("{");
    for (std::size_t i = 0; i < labels.size(); ++i) {
      put_key(labels[i], i == 0);
      put_value(field, dimension + 1, cells.subspan(i * each, each));
    }
    put("}");
  }

  /// `<`, `>` and `&` are escaped too, so that the text is inert inside a web page.
  std::string spelled(std::string_view text) const override {
    std::string quoted = "\"";
    for (const char c : text) {
      if (static_cast<unsigned char>(c) < ' ' || c == '<' || c == '>' || c == '&') {
        quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
        continue;
      }
      if (c == '"' || c == '\\') quoted += '\\';
      quoted += c;
    }
    return quoted += '"';
  }

  std::string_view missing() const override { return "null"; }

  bool has_rows_ = false;
};

}  // namespace

std::unique_ptr<Printer> csv_printer(const ResultTable& table) {
  return std::make_unique<CsvPrinter>(table);
}

std::unique_ptr<Printer> json_printer(const ResultTable& table) {
  return std::make_unique<JsonPrinter>(table);
}

void print_out(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  throw Failure("cannot write to standard output: {}", std::generic_category().message(errno));
}

}  // namespace oddsmith
