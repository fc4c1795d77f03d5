#include "models/script/values/emitter.h"

namespace oddsmith::script {
namespace {

/// An int that shares a variable with floats is kept in a double, which is exact up to here.
constexpr std::int64_t kExactInDouble = std::int64_t{1} << 53;

void require_exact_in_double(Emitter& out, const Expression& whole) {
  out.require(op(Operation::kLess, op(Operation::kAbs, whole), int_literal(kExactInDouble)),
              "an int in a variable that also holds floats must stay below 2**53");
}

}  // namespace

Operand Emitter::expect(const Operand& value, Kinds kinds, std::string_view needs) {
  if (value.type.is(kinds)) return value;
  const Operand shared = share(value);
  branch(is_zero(has_kind(shared, kinds)), [&] {
    fail(
        fmt::format("TypeError: {}, not {}", needs, types.describe(narrowed(shared, ~kinds).type)));
  });
  return narrowed(shared, kinds);
}

Expression Emitter::whole(const Operand& value, std::string_view needs) {
  Expression word = expect(value, kWholeKinds, needs).number();
  if (!value.type.may_be(kFloatKind)) return word;
  Expression shared = share(word);
  require_exact_in_double(*this, shared);
  return shared;
}

Expression Emitter::real(const Operand& value, std::string_view needs) {
  return as_real(expect(value, kNumberKinds, needs).number());
}

Expression Emitter::boxed_tuple(const std::vector<Operand>& items, const PythonType& type) {
  Expression list = produce(Action::kNewList, types.layout(type).back());
  for (const Operand& item : items) {
    types.grow(types[type].element, item.type);
    WordList record = convert(item, PythonType(types[type].element));
    if (record.empty()) record.push_back(int_literal(0));
    record.insert(record.begin(), list);
    act(Action::kAppend, std::move(record));
  }
  return list;
}

WordList Emitter::convert(const Operand& value, const PythonType& type) {
  if (same_layout(value.type, type)) return value.words;
  const auto level = descend();
  Operand result{type};
  for (const program::WordType& word : types.layout(type))
    result.words.push_back(program::zero_of(word));
  const auto put = [&](Kinds kind, Expression word) {
    result.words[type.offset(kind)] = std::move(word);
  };
  const bool boxes = value.type.may_be(kTupleKind) && !type.may_be(kTupleKind);
  if (type.is_tagged()) {
    result.words[0] = value.type.is_tagged() ? value.words[0] : int_literal(value.type.tags());
    if (boxes) {
      result.words[0] = op(Operation::kSelect, has_kind(value, kTupleKind),
                           int_literal(kContainerKind), result.words[0]);
    }
  }
  if (value.type.may_be(kNumberKinds)) {
    Expression number = value.number();
    if (type.may_be(kFloatKind) && number->type.is_int()) {
      if (value.type.may_be(kIntKind)) {
        number = share(number);
        require_exact_in_double(*this, number);
      }
      const std::optional<std::int64_t> known = int_value(number);
      number = known ? real_literal(static_cast<double>(*known)) : as_real(number);
    }
    put(kIntKind, number);
  }
  for (const Kinds kind : {kTextKind, kFunctionKind, kContainerKind}) {
    if (value.type.may_be(kind)) put(kind, value.word(kind));
  }
  if (boxes) put(kContainerKind, boxed_tuple(items_of(value), type));
  std::size_t next = type.offset(kTupleKind);
  const std::vector<Operand> items = items_of(value);
  for (std::size_t i = 0; !boxes && i < items.size(); ++i) {
    for (Expression& word : convert(items[i], type.items[i]))
      result.words[next++] = std::move(word);
  }
  return result.words;
}

Holder Emitter::holder(PythonType& type, const std::string& name) {
  Holder made_now{&type};
  if (!writing_) return made_now;
  for (const program::WordType& word : types.layout(type)) made_now.words.push_back(variable(word));
  if (!name.empty() && !made_now.words.empty() && !type.is(kFunctionKind)) {
    builder_.program().names.push_back({name, caption("{}", {type, made_now.words})});
  }
  return made_now;
}

void Emitter::store(const Holder& holder, const Operand& value) {
  types.grow(*holder.type, value.type);
  ++added_;
  if (!writing_) return;
  WordList words = convert(value, *holder.type);
  // A word may read one that is assigned before it.
  for (std::size_t i = 1; i < words.size(); ++i) words[i] = hold(words[i]);
  for (std::size_t i = 0; i < words.size(); ++i) assign(holder.words[i], words[i]);
}

Operand Emitter::load(const Holder& holder) {
  if (holder.type->kinds == 0) fail("ValueError: there is no value here");
  if (writing_) return {*holder.type, holder.words};
  Operand value{*holder.type};
  for (const program::WordType& word : types.layout(value.type))
    value.words.push_back(variable(word));
  return value;
}

}  // namespace oddsmith::script
