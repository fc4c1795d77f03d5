#include <utility>

#include "program/bytecode.h"

namespace oddsmith::program {
namespace {

/// A union-find over the lists that registers, and the fields of those lists, may refer to.
class AliasSets {
 public:
  std::uint32_t add(const WordType& type) {
    if (!type.is_list()) return kNone;
    std::vector<std::uint32_t> fields;
    for (const WordType& field : type.fields) fields.push_back(add(field));
    const auto set = static_cast<std::uint32_t>(sets_.size());
    sets_.push_back({set, &type, std::move(fields)});
    return set;
  }

  std::size_t size() const { return sets_.size(); }
  const WordType& type(std::uint32_t set) const { return *sets_[set].type; }
  std::uint32_t field(std::uint32_t set, std::size_t field) const {
    return sets_[set].fields[field];
  }

  std::uint32_t root(std::uint32_t set) {
    while (sets_[set].parent != set) set = sets_[set].parent = sets_[sets_[set].parent].parent;
    return set;
  }

  void unite(std::uint32_t a, std::uint32_t b) {
    if (a == kNone || root(a) == root(b)) return;
    sets_[root(a)].parent = root(b);
    unite_fields(a, b);
  }

  void unite_fields(std::uint32_t a, std::uint32_t b) {
    for (std::size_t f = 0; f < sets_[a].fields.size(); ++f) unite(field(a, f), field(b, f));
  }

 private:
  struct Member {
    std::uint32_t parent;
    const WordType* type;
    std::vector<std::uint32_t> fields;
  };
  std::vector<Member> sets_;
};

void unite_by_code(const Bytecode& bytecode, std::span<const std::uint32_t> set_of,
                   AliasSets& sets) {
  for (const Instruction& i : bytecode.code) {
    if (i.op == Opcode::kMove || i.op == Opcode::kAnyOrder) sets.unite(set_of[i.a], set_of[i.b]);
    if (i.op == Opcode::kGet) sets.unite(set_of[i.a], sets.field(set_of[i.b], i.field));
    if (i.op == Opcode::kExtend) sets.unite_fields(set_of[i.a], set_of[i.b]);
    if (i.op == Opcode::kSet) sets.unite(set_of[i.d], sets.field(set_of[i.b], i.field));
    if (i.op == Opcode::kAppend || i.op == Opcode::kInsert) {
      sets.unite(set_of[i.d], sets.field(set_of[i.b], 0));
    }
  }
  for (std::size_t t = 0; t < bytecode.tables.size(); ++t) {
    const ConstantTable& table = bytecode.program->tables[t];
    for (std::size_t w = 0; w < table.words.size(); ++w) {
      const std::uint32_t field =
          sets.field(set_of[bytecode.tables[t]], w % table.type.fields.size());
      if (field == kNone) continue;
      sets.unite(field, set_of[bytecode.tables.at(static_cast<std::size_t>(table.words[w]))]);
    }
  }
}

void find_cards(Bytecode& bytecode) {
  const auto class_of = [&](Register r) -> ListClass& {
    return bytecode.classes[bytecode.class_of[r]];
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Instruction& i : bytecode.code) {
      const bool shuffles = shuffles_list(i.op);
      if (!shuffles && (i.op != Opcode::kExtend || !class_of(i.b).has_cards)) continue;
      changed |= !std::exchange(class_of(shuffles ? i.b : i.a).has_cards, true);
    }
  }
}

/// Copying a reference and appending read nothing.
void find_reads(Bytecode& bytecode) {
  for (std::uint32_t pc = 0; pc < bytecode.code.size(); ++pc) {
    const Opcode op = bytecode.code[pc].op;
    if (op == Opcode::kMove || op == Opcode::kSeries) continue;
    for (const Register r : registers_read(bytecode, pc)) {
      if (bytecode.class_of[r] == kNone) continue;
      if (op == Opcode::kAppend && r == bytecode.code[pc].b) continue;
      bytecode.classes[bytecode.class_of[r]].is_read = true;
    }
  }
}

}  // namespace

void find_list_classes(Bytecode& bytecode, std::span<const WordType> types) {
  AliasSets sets;
  std::vector<std::uint32_t> set_of;
  for (const WordType& type : types) set_of.push_back(sets.add(type));
  unite_by_code(bytecode, set_of, sets);

  std::vector<std::uint32_t> class_of_root(sets.size(), kNone);
  const auto class_of_set = [&](std::uint32_t set) {
    return set == kNone ? kNone : class_of_root[sets.root(set)];
  };
  std::vector<std::uint32_t> roots;
  for (std::uint32_t set = 0; set < sets.size(); ++set) {
    if (sets.root(set) != set) continue;
    class_of_root[set] = static_cast<std::uint32_t>(roots.size());
    roots.push_back(set);
  }
  for (const std::uint32_t root : roots) {
    ListClass& made = bytecode.classes.emplace_back();
    for (const WordType& field : sets.type(root).fields) {
      made.field_classes.push_back(class_of_set(sets.field(root, made.fields.size())));
      made.fields.push_back(field.kind);
    }
  }
  for (const std::uint32_t set : set_of) bytecode.class_of.push_back(class_of_set(set));
  for (Instruction& i : bytecode.code) {
    if (i.op == Opcode::kNewList) i.field = bytecode.class_of[i.a];
  }
  find_cards(bytecode);
  find_reads(bytecode);
}

}  // namespace oddsmith::program
