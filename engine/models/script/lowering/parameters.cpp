#include "models/script/lowering/parameters.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "input/config/toml.h"
#include "models/script/library/mappings.h"
#include "models/script/library/sequences.h"
#include "models/script/limits.h"
#include "program/lowering.h"

namespace oddsmith::script {
namespace {

/// Stands for the callee in the chain of a parameter's part, which no function has.
constexpr std::uint32_t kPartOfParameter = 0xfffffffe;

bool fits_int(double number) { return number == std::floor(number) && std::abs(number) < 0x1p63; }

/// The type of the default's part that stands where `item` does.
PythonType usual_part(const TypeTable& types, const PythonType& usual, const Value& item,
                      std::size_t position) {
  if (usual.may_be(kTupleKind))
    return usual.items.empty() ? PythonType()
                               : usual.items[std::min(position, usual.items.size() - 1)];
  if (!usual.may_be(kContainerKind)) return {};
  const Container& known = types[usual];
  for (std::size_t i = 0; known.keys && i < known.keys->size(); ++i) {
    if (types.text((*known.keys)[i]) == item.key) return known.fields[i];
  }
  return known.is_mapping() ? known.value : known.element;
}

}  // namespace

ScriptParameters::GivenValue ScriptParameters::read(const Value& value, const TypeTable& types,
                                                    const PythonType& usual, std::size_t depth) {
  if (depth > kMaxValueDepth) value.refuse("lists that are nested less deeply");
  GivenValue given{value};
  for (const Value& item : value.items) {
    given.items.push_back(
        read(item, types, usual_part(types, usual, item, given.items.size()), depth + 1));
  }
  given.written.items.clear();
  if (value.type == Value::Type::kNumber && usual.is(kTextKind)) {
    // The shell has taken the quotes off `--set rank="10"`.
    given.written.type = Value::Type::kText;
    given.written.text = write_inline(value);
    return given;
  }
  if (value.type == Value::Type::kText && usual.may_be(kTextKind | kFunctionKind)) return given;
  if (value.type == Value::Type::kText && !usual.may_be(kNumberKinds)) {
    // With no default to go by, it is an expression only if it reads as one.
    try {
      Scope(*scope_).number(value, Use::kSlot);
    } catch (const InputError&) {
      return given;
    }
  }
  if (value.type != Value::Type::kText && value.type != Value::Type::kNumber) return given;
  given.number = scope_->number(value, Use::kSlot);
  if (!given.number->constant() && !usual.is(kFloatKind)) {
    given.varying = varying_.size();
    varying_.push_back(*given.number);
  }
  return given;
}

Operand ScriptParameters::lower(Emitter& out, const GivenValue& given, const PythonType& usual,
                                const Fractions& fractions, const FunctionLookup& function) const {
  const Value& written = given.written;
  if (written.type == Value::Type::kBoolean) return known_boolean(written.as_boolean());
  if (given.number) {
    const std::optional<double> known = given.number->constant();
    const bool has_fraction =
        known ? !fits_int(*known)
              : given.varying < fractions.size() && given.varying && fractions[*given.varying];
    if (usual.is(kFloatKind) || has_fraction)
      return floating(program::lowered(out.builder(), *given.number));
    if (known) return integer(written.integer.value_or(static_cast<std::int64_t>(*known)));
    const ExprNode& root = given.number->root();
    return integer(root.op == Op::kInput
                       ? program::input(root.index, program::int_type(), written.location)
                       : op(Operation::kTruncate, program::lowered(out.builder(), *given.number)));
  }
  if (written.type == Value::Type::kText && usual.is(kFunctionKind)) return function(written);
  if (written.type == Value::Type::kText) return text_operand(out.types, written.text);

  const Override<Site> own(out.types.site,
                           {out.types.chain_at(kPartOfParameter), out.types.site.node});
  std::vector<Operand> items;
  Entries entries;
  for (const GivenValue& item : given.items) {
    items.push_back(lower(out, item, usual_part(out.types, usual, item.written, items.size()),
                          fractions, function));
    if (written.type != Value::Type::kTable) continue;
    const bool has_number_keys =
        usual.may_be(kContainerKind) && out.types[usual].element.is(kWholeKinds);
    const std::string& text = item.written.key;
    const auto key = has_number_keys ? parse_number<std::int64_t>(text) : std::nullopt;
    entries.emplace_back(key ? integer(*key) : text_operand(out.types, text), items.back());
  }
  if (written.type == Value::Type::kTable) return dict_of(out, entries);
  if (usual.may_be(kTupleKind)) return tuple_display(out, items);
  const Shell shell = usual.may_be(kContainerKind) ? out.types[usual].shell : Shell::kList;
  return shell == Shell::kSet
             ? set_display(out, items)
             : sequence_of(out, items, shell == Shell::kTuple ? shell : Shell::kList, "given");
}

std::optional<Operand> ScriptParameters::value(Emitter& out, const std::string& name,
                                               const PythonType& usual, const Fractions& fractions,
                                               const FunctionLookup& function) {
  if (scope_ != nullptr && !given_.contains(name) && scope_->declares(name)) {
    const Value* parameter = scope_->take_parameter(name);
    const bool is_input = parameter == nullptr;
    if (is_input && !usual.may_be(kNumberKinds | kNoneKind) && usual.kinds != 0) {
      out.types.refuse(fmt::format("`{}` is given numbers, but the script has {} here", name,
                                   out.types.describe(usual)));
    }
    given_.emplace(
        name, read(is_input ? Value::of_text(name, out.types.location()) : *parameter, out.types,
                   is_input && !usual.is(kFloatKind) ? PythonType{kIntKind} : usual, 0));
  }
  const auto found = given_.find(name);
  if (found == given_.end()) return std::nullopt;
  return lower(out, found->second, usual, fractions, function);
}

ScriptParameters::Fractions ScriptParameters::fractions(Inputs inputs) const {
  Fractions found;
  for (const Expr& number : varying_) found.push_back(!fits_int(number(inputs)));
  return found;
}

}  // namespace oddsmith::script
