#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "graph/ids.h"
#include "graph/state_layout.h"

namespace oddsmith {

inline constexpr StateId kUnnumbered{~std::uint32_t{0}};

/// Numbers states in the order in which they are first seen. It keeps them packed, and packs them
/// anew when one outgrows the layout. Any number of threads may read it while none inserts.
class StateTable {
 public:
  StateTable() = default;
  explicit StateTable(std::size_t width) : layout_(width) {}

  std::size_t size() const { return size_; }
  std::size_t width() const { return layout_.width(); }
  std::size_t bytes() const;

  /// A new state gets the number `size()`.
  StateId insert(State state);
  std::optional<StateId> find(State state) const;
  std::int64_t value(StateId state, std::size_t variable) const {
    return layout_.value(words_of(index(state)), variable);
  }
  void read(StateId state, std::span<std::int64_t> into) const;
  std::vector<std::int64_t> at(StateId state) const;

  // Many states at once, so that their cache misses overlap. `packed` holds a state in `layout()`
  // for each of `numbers`. Only the numbers that are kUnnumbered are filled in.
  const StateLayout& layout() const { return layout_; }
  const std::uint64_t* words_of(std::size_t state) const {
    return words_.data() + state * layout_.words();
  }
  void find_packed(std::span<const std::uint64_t> packed, std::span<StateId> numbers) const;
  void insert_packed(std::span<const std::uint64_t> packed, std::span<StateId> numbers);

  /// A table of just `kept`, numbered in that order, with no index.
  StateTable only(std::span<const StateId> kept) const;
  /// The same for the states from `first` to just before `last`.
  StateTable slice(std::size_t first, std::size_t last) const;
  /// Frees the hash index. The next `insert` makes it again; until then `find` scans the states.
  void drop_index();

 private:
  std::uint64_t hash_of(const std::uint64_t* words) const;
  std::size_t bucket_of(const std::uint64_t* words, std::uint64_t hash) const;
  StateId find_hashed(const std::uint64_t* words, std::uint64_t hash) const;
  StateId insert_hashed(const std::uint64_t* words, std::uint64_t hash);
  template <typename Resolve>
  void resolve_packed(std::span<const std::uint64_t> packed, std::span<StateId> numbers,
                      Resolve resolve) const;
  void make_room(std::size_t more);
  void widen(State state);
  void rehash(std::size_t bucket_count);

  StateLayout layout_;
  std::size_t size_ = 0;
  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> buckets_;  ///< Open addressing with linear probing.
  std::vector<std::uint64_t> newest_;   ///< Scratch: the state that is being inserted.
};

}  // namespace oddsmith
