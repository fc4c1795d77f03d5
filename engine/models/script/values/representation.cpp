#include "models/script/values/representation.h"

#include "base/text.h"

namespace oddsmith::script {
namespace {

constexpr std::size_t kItemsShown = 16;

std::vector<std::string> each_shown(const TypeTable& types, const std::vector<PythonType>& parts,
                                    std::span<const program::Datum> words) {
  std::vector<std::string> shown;
  for (const PythonType& part : parts) {
    if (part.width() > words.size()) return std::vector<std::string>(parts.size(), "?");
    shown.push_back(representation(types, part, words.first(part.width())));
    words = words.subspan(part.width());
  }
  return shown;
}

std::string container_shown(const TypeTable& types, const PythonType& type,
                            const program::Datum& list) {
  const Container& container = types[type];
  if (container.is_unboxed()) return "{...}";
  std::vector<std::string> items;
  for (const std::vector<program::Datum>& record : list.records) {
    const std::vector<std::string> parts = each_shown(types, types.columns(type), record);
    for (std::size_t i = 0; container.keys && i < parts.size(); ++i) {
      items.push_back(fmt::format("'{}': {}", types.text((*container.keys)[i]), parts[i]));
    }
    if (!container.keys) items.push_back(container.is_mapping() ? join(parts, ": ") : parts[0]);
  }
  const std::string_view ends = container.shell == Shell::kList ? "[]"
                                : container.is_sequence()       ? "()"
                                                                : "{}";
  return ends[0] + abridged(items, kItemsShown) + ends[1];
}

}  // namespace

std::string representation(const TypeTable& types, const PythonType& type,
                           std::span<const program::Datum> words) {
  if (type.is_tagged() && words[0].hidden) return "?";
  const Kinds kind = type.is_tagged() ? static_cast<Kinds>(words[0].integer) : type.tags();
  if (kind == kNoneKind || kind == 0) return "None";
  if (kind == kTupleKind) {
    return "(" + join(each_shown(types, type.items, words.subspan(type.offset(kind))), ", ") + ")";
  }
  const program::Datum& word = words[type.offset(kind)];
  if (word.hidden) return "?";
  if (kind == kContainerKind) return container_shown(types, type, word);
  if (kind == kTextKind) return "'" + printable(types.text_of_rank(word.integer)) + "'";
  if (kind == kFunctionKind) return "a function";
  if (kind == kFloatKind) return readable(word.real);
  const auto whole =
      type.may_be(kFloatKind) ? fmt::format("{:.0f}", word.real) : std::to_string(word.integer);
  return type.may_be(kIntKind) ? whole : whole == "0" ? "False" : "True";
}

}  // namespace oddsmith::script
