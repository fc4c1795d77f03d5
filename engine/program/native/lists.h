#pragma once

#include "program/native/operations.h"
#include "program/program.h"

namespace oddsmith::native {

/// Writes the few operations that every action on a list is made of. The caller has required
/// each position to be in range. `type` is that of the list, and lasts as long as the code.
class ListWriter {
 public:
  using WordType = program::WordType;

  virtual ~ListWriter() = default;

  /// A new list for this variable.
  virtual IrValue create(const WordType& type, program::VariableId variable) = 0;
  /// The program's table, or with the count of the tables the reference to no list.
  virtual IrValue table(std::size_t number) = 0;
  virtual IrValue length(const WordType& type, const IrValue& list) = 0;
  virtual IrValue get(const WordType& type, const IrValue& list, const IrValue& position,
                      std::size_t field) = 0;
  virtual void set(const WordType& type, const IrValue& list, const IrValue& position,
                   std::size_t field, const IrValue& value) = 0;
  /// The records that are added must then be set.
  virtual void lengthen(const WordType& type, const IrValue& list, const IrValue& length) = 0;
  virtual void shorten(const IrValue& list, const IrValue& length) = 0;
  /// Sets the records of `list` from `first` up to before `end` to those of `source` that stood
  /// `shift` positions further on. The two may be one list.
  virtual void copy(const WordType& type, const IrValue& list, const IrValue& first,
                    const IrValue& end, const IrValue& source, const IrValue& shift) = 0;
  /// Moves the `length` records that follow the first `count` to the front.
  virtual void drop_front(const WordType& type, const IrValue& list, const IrValue& count,
                          const IrValue& length) {
    copy(type, list, int_constant(0), length, list, count);
  }
  /// Does the swaps of a kShuffle, or with `kept` of a kSample, if it has a faster way than `get`
  /// and `set`. Returns whether it had.
  virtual bool shuffle(const WordType&, const IrValue& /*list*/, const IrValue* /*kept*/) {
    return false;
  }
  /// A kSeries of the game with this number.
  virtual void keep_series(std::uint32_t series, const IrValue& game, const WordType& type,
                           const IrValue& list) = 0;
};

inline IrType ir_type_of(const program::WordType& type) {
  return type.is_real() ? IrType::kReal : IrType::kInt;
}

}  // namespace oddsmith::native
