#pragma once

#include <string>
#include <vector>

#include "program/generator/bags.h"
#include "program/generator/list_store.h"
#include "program/generator/state_format.h"
#include "program/generator/symbols.h"
#include "program/machine.h"

namespace oddsmith::program {

/// How long the numbers of a state must keep their meaning.
enum class Lifetime : std::uint8_t {
  kGraph,   ///< For good, and on every thread.
  kScratch  ///< Until `clear_scratch`, on this thread.
};

/// Turns a machine's live registers into a state and back. Games that can go on in the same ways
/// get the same numbers: lists go by their contents and by which of them are one list, and cards
/// and uniform draws are numbered in the order in which they are met.
class StateCodec {
 public:
  StateCodec(const StateFormat& format, Machine& machine, Symbols& symbols, Bags& bags,
             SharedLists lists)
      : format_(format),
        machine_(machine),
        symbols_(symbols),
        bags_(bags),
        lists_(std::move(lists)) {}

  /// Counters and additive registers are left out.
  void write(const CodePosition& place, Lifetime lifetime, std::int64_t* state);
  /// Counters and additive registers become 0. Registers that are not live keep what they had.
  CodePosition read(State state, Lifetime lifetime);
  /// The instruction of the first uniform draw that the last `write` met, if it met one.
  std::optional<std::uint32_t> written_draw() const;

  const SharedLists& lists() const { return lists_; }
  std::size_t scratch_bytes() const { return scratch_.bytes(); }
  void clear_scratch() { scratch_.clear(); }

 private:
  /// A card that `write` has met, if `round` is the present one.
  struct MetCard {
    Word card = 0;
    Word number = 0;
    std::uint64_t round = 0;
  };

  void put(Word value);
  std::uint32_t intern_from(std::size_t first);
  Word write_real(Word word);
  Word write_list(Word list);
  bool write_tag(Word tag, Word& last_bag);

  std::string_view stored(std::size_t number) const;
  Word read_real(Word code);
  Word read_list(Word code);
  Word read_tag(const char*& bytes, Word& last_bag);

  const StateFormat& format_;
  Machine& machine_;
  Symbols& symbols_;
  Bags& bags_;
  SharedLists lists_;
  ListStore scratch_;

  // Of the state in hand:
  Lifetime lifetime_ = Lifetime::kGraph;
  std::vector<char> bytes_;  ///< The lists being written, an inner one after what holds it.
  std::size_t size_ = 0;
  std::uint64_t round_ = 0;
  std::vector<std::pair<std::uint64_t, Word>> met_lists_;  ///< By list: the round, and its number.
  std::vector<MetCard> met_cards_;                         ///< Open addressing.
  std::vector<std::size_t> met_draws_;
  Word list_count_ = 0;
  Word card_count_ = 0;
  std::vector<Word> read_cards_;
};

}  // namespace oddsmith::program
