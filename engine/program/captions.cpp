#include "program/captions.h"

#include <algorithm>

#include "base/text.h"

namespace oddsmith::program {
namespace {

constexpr std::size_t kNamesShown = 40;
constexpr std::size_t kRecordsShown = 24;

Datum datum_of(const Heap& heap, WordType::Kind kind, Word word, const RealReader& read_real) {
  Datum datum{.kind = kind};
  if (word == kUnset) {
    datum.hidden = true;
  } else if (kind == WordType::Kind::kInt) {
    datum.integer = word;
  } else if (kind == WordType::Kind::kReal) {
    const std::optional<double> real = read_real ? read_real(word) : real_of(word);
    datum.real = real.value_or(0);
    datum.hidden = !real;
  } else if (word < heap.list_count()) {
    for (std::size_t i = 0; i < heap.header(word).length; ++i) {
      const ListClass& layout = heap.class_of(word);
      const Word* record = heap.record(word, i);
      const bool is_unseen = layout.has_cards && record[layout.fields.size()] != 0;
      std::vector<Datum>& fields = datum.records.emplace_back();
      for (const WordType::Kind field : layout.fields) {
        fields.push_back(datum_of(heap, field, is_unseen ? kUnset : *record++, read_real));
      }
    }
  }
  return datum;
}

std::string caption_text(const Machine& machine, const Caption& caption,
                         const RealReader& read_real) {
  std::vector<Datum> data;
  for (const VariableId variable : caption.variables) {
    data.push_back(datum_of(machine.heap, machine.bytecode->kinds[index(variable)],
                            machine.registers[index(variable)], read_real));
  }
  return caption.format ? caption.format(data) : plain_text(data);
}

}  // namespace

std::string plain_text(std::span<const Datum> data) {
  std::vector<std::string> parts;
  parts.reserve(data.size());
  for (const Datum& datum : data) parts.push_back(plain_text(datum));
  return parts.size() == 1 ? parts[0] : "(" + join(parts, ", ") + ")";
}

std::string plain_text(const Datum& datum) {
  if (datum.hidden) return "?";
  if (datum.kind == WordType::Kind::kInt) return std::to_string(datum.integer);
  if (datum.kind == WordType::Kind::kReal) return readable(datum.real);
  std::vector<std::string> records;
  records.reserve(datum.records.size());
  for (const std::vector<Datum>& record : datum.records) records.push_back(plain_text(record));
  return "[" + abridged(records, kRecordsShown) + "]";
}

std::string statement_text(const Machine& machine, const RealReader& read_real) {
  const std::optional<Caption>& caption = machine.bytecode->statement(machine.pc).caption;
  return caption ? caption_text(machine, *caption, read_real) : "";
}

std::string draw_text(const Machine& machine, const RealReader& read_real) {
  const Statement& statement = machine.bytecode->statement(machine.pc);
  std::string drawn = statement_text(machine, read_real);
  if (!statement.caption) {
    drawn = has_destination(machine.instruction().op)
                ? caption_text(machine, {{statement.target}, {}}, read_real)
                : "a shuffle";
  }
  return drawn.empty() ? "" : fmt::format("line {}: {}", statement.location.line, drawn);
}

std::optional<std::string> value_text(const Machine& machine, const SourceName& name,
                                      const RealReader& read_real) {
  const auto is_unset = [&](VariableId v) { return machine.registers[index(v)] == kUnset; };
  if (std::ranges::all_of(name.value.variables, is_unset)) return std::nullopt;
  return caption_text(machine, name.value, read_real);
}

std::string variables_text(const Machine& machine,
                           const std::function<bool(const SourceName&)>& is_shown) {
  std::vector<std::string> parts;
  for (const SourceName& name : machine.bytecode->program->names) {
    const std::optional<std::string> value =
        is_shown(name) ? value_text(machine, name, {}) : std::nullopt;
    if (!value) continue;
    std::string part = name.name + " = " + *value;
    if (std::ranges::count(parts, part) == 0) parts.push_back(std::move(part));
  }
  return abridged(parts, kNamesShown);
}

bool changes_in_play(const Bytecode& bytecode, const SourceName& name) {
  return !std::ranges::all_of(name.value.variables,
                              [&](VariableId v) { return bytecode.is_invariant[index(v)]; });
}

void diagnose(const Machine& machine, Inputs inputs, const RealReader& read_real) {
  const Program& program = *machine.bytecode->program;
  if (!program.diagnose) return;
  std::vector<Word> words(machine.registers.data(),
                          machine.registers.data() + program.variables.size());
  for (std::size_t v = 0; v < words.size() && read_real; ++v) {
    if (program.variables[v].is_real()) words[v] = word_of(read_real(words[v]).value_or(kNaN));
  }
  program.diagnose(machine.bytecode->statement(machine.pc), inputs, words);
}

}  // namespace oddsmith::program
