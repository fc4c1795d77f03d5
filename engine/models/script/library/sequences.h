#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "models/script/values/emitter.h"

namespace oddsmith::script {

using KeyFunction = std::function<Operand(const Operand&)>;
/// Start, stop and step, each of which may be None.
using SliceBounds = std::array<Operand, 3>;

// Containers of any kind. `role` tells apart those that are made at one site.

Operand new_container(Emitter& out, const PythonType& type);
Operand new_container(Emitter& out, Shell shell, std::string_view role);
/// To be called wherever the script changes a container.
void note_change(Emitter& out, const Operand& container);
/// A value that can be stored: a `range` is listed, and other transients are refused.
Operand storable(Emitter& out, const Operand& value);
/// A value that can be given a name: a `range` is listed, and other transients stay as they are.
Operand nameable(Emitter& out, const Operand& value);
/// The operands of kAppend after the list, or of kInsert after the position.
WordList record_of(Emitter& out, const Operand& container, const Operand& element,
                   const std::optional<Operand>& value = std::nullopt);
void insert_record(Emitter& out, const Operand& container, const Expression& position,
                   WordList record);
/// The container with these records, as a constant table if it can be one.
std::optional<Operand> as_table(Emitter& out, const PythonType& type,
                                const std::vector<WordList>& records);
void replace_contents(Emitter& out, const Operand& container, const Operand& source);
Operand copy_of(Emitter& out, const Operand& container, std::string_view role);

// Reading.

Transient iterable(Emitter& out, const Operand& value);
/// Gives `each` to a transient that can be read by position.
Transient with_loop(Emitter& out, Transient indexed);
/// The same as `iterable`, but sure to have `length` and `at`.
Transient indexable(Emitter& out, const Operand& value, std::string_view role);
Transient range_of(Emitter& out, const Expression& start, const Expression& stop,
                   const Expression& step);
Expression length_of(Emitter& out, const Operand& value);
Expression contains(Emitter& out, const Operand& collection, const Operand& wanted);
/// Gives `if_found` as soon as `test` holds for an item, and its opposite if that never happens.
Expression search_items(Emitter& out, const Transient& items, bool if_found,
                        const std::function<Expression(const Operand&)>& test);
Operand item_at(Emitter& out, const Operand& object, const Operand& index);
Operand slice_of(Emitter& out, const Operand& object, const SliceBounds& bounds);
/// `missing` if a slice's bound is None, and else what `adjust` makes of the whole number.
Expression slice_bound(Emitter& out, const Operand& bound, const Expression& missing,
                       const std::function<Expression(const Expression&)>& adjust);
std::vector<std::string> characters_of(const std::string& text);
/// Gives what `use` makes of the text that the value is now.
Operand for_each_text(Emitter& out, const Operand& text,
                      const std::function<Operand(const std::string&)>& use);
/// `use(i)` for the i that `position` is, which is below `count`.
Operand by_cases(Emitter& out, const Expression& position, std::size_t count,
                 const std::function<Operand(std::size_t)>& use);

// Making lists and tuples.

Operand sequence_of(Emitter& out, const std::vector<Operand>& items, Shell shell,
                    std::string_view role);
/// Flattened, unless it is long.
Operand tuple_display(Emitter& out, std::vector<Operand> items);
Operand collected(Emitter& out, const Operand& source, Shell shell, std::string_view role);
Operand concatenated(Emitter& out, const Operand& a, const Operand& b, Shell shell);
Operand repeated(Emitter& out, const Operand& sequence, const Expression& times, Shell shell);
/// `zip(*rows)`
Operand transposed(Emitter& out, const Operand& rows);
/// A stable sort into a new list.
Operand sorted_list(Emitter& out, const Operand& source, const KeyFunction& key,
                    const Expression& reverse);
/// The first position in a list at which `is_before` does not hold, by binary search.
Expression partition_point(Emitter& out, const Operand& list,
                           const std::function<Expression(const Operand&)>& is_before);

// Changing lists. The caller notes the change.

void append(Emitter& out, const Operand& list, const Operand& item);
void insert(Emitter& out, const Operand& list, const Expression& position, const Operand& item);
void extend(Emitter& out, const Operand& list, const Operand& source);
void erase(Emitter& out, const Operand& container, const Expression& position);
/// A position from 0 to `length` as a slice reads it: a negative one counts from the end.
Expression clamped(Emitter& out, const Expression& index, const Expression& length);
/// A position that must exist, from 0.
Expression checked_position(Emitter& out, const Operand& index, const Expression& length);

// `object[index] = value` and `del object[index]`, which note the change themselves.

void set_item(Emitter& out, const Operand& object, const Operand& index, const Operand& value);
void delete_item(Emitter& out, const Operand& object, const Operand& index);
/// Deletes the slice if there is no `source`.
void set_slice(Emitter& out, const Operand& object, const SliceBounds& bounds,
               const std::optional<Operand>& source);

}  // namespace oddsmith::script
