#pragma once

#include <cstdint>

#include "program/native/draws.h"
#include "program/native/lists.h"

namespace oddsmith::native {

/// Writes the long lists of code on lanes. Each lane has rings of 32-bit units in `%memory`, and a
/// list lies in one of them, so its first record is removed as cheaply as its last.
///
/// A record that is set at a known position stays in the GameState until `write_back`. So a deck
/// that is built from constants costs one copy.
///
/// `list` always refers to lists that `create` was called for, and perhaps to tables.
class LaneMemoryWriter {
 public:
  using WordType = program::WordType;

  LaneMemoryWriter(CodePath& path, OperationWriter& operations, DrawWriter& draws)
      : path_(path), ir_(path.ir), operations_(operations), draws_(draws) {}

  /// The most records that a ring holds.
  static std::int64_t capacity(const WordType& type);

  /// Gives the list of this number a ring that none of the lists `others` has.
  void create(std::int64_t number, std::uint64_t others);
  IrValue get(const WordType& type, const IrValue& list, const IrValue& position,
              std::size_t field);
  /// In the lanes where `condition` holds.
  void set(const WordType& type, const IrValue& list, const IrValue& position, std::size_t field,
           IrValue value, const IrValue& condition);
  /// As ListWriter::copy, in the lanes where `source` is no table.
  void copy(const WordType& type, const IrValue& list, const IrValue& first, const IrValue& end,
            const IrValue& source, const IrValue& shift);
  void drop_front(const WordType& type, const IrValue& list, const IrValue& count);
  /// With `kept`, the swaps of a kSample.
  void shuffle(const WordType& type, const IrValue& list, const IrValue& length,
               const IrValue* kept);
  void keep_series(std::uint32_t series, const IrValue& game, const IrValue& list,
                   const IrValue& length);

  /// Stores the records that the GameState holds of this list.
  void write_back(const WordType& type, std::int64_t number);

 private:
  /// In units: where the ring begins in `%memory`, and where a record begins in the ring.
  struct RingPlace {
    IrValue ring;
    IrValue offset;
  };

  RingPlace place_of(const WordType& type, const IrValue& list, const IrValue& position);
  IrValue unit_of(const WordType& type, const IrValue& list, const IrValue& position,
                  std::size_t field);
  void write_back(const WordType& type, const IrValue& list);
  void note_range(const IrValue& list, std::size_t field, const IrValue& value);
  std::optional<IrValue> range_of(const IrValue& list, std::size_t field) const;

  CodePath& path_;
  IrWriter& ir_;
  OperationWriter& operations_;
  DrawWriter& draws_;
};

}  // namespace oddsmith::native
