#include <utility>

#include "simulate/dice/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulate/dice/round_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::dice::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::CappedTag<std::int32_t, kVectorBytes / sizeof(std::int32_t)>;

HWY_INLINE hn::Vec<WordTag> widen(const std::uint8_t* bytes) {
  return hn::PromoteTo(WordTag(), hn::LoadU(hn::Rebind<std::uint8_t, WordTag>(), bytes));
}

#if HWY_TARGET == HWY_AVX2
/// By the bits of a mask: the lanes that it keeps, in order.
constexpr auto kKeptLanes = [] {
  std::array<std::array<std::uint8_t, 8>, 256> orders{};
  for (std::size_t bits = 0; bits < orders.size(); ++bits) {
    for (std::uint8_t lane = 0, kept = 0; lane < 8; ++lane) {
      if ((bits >> lane & 1) != 0) orders[bits][kept++] = lane;
    }
  }
  return orders;
}();

// Highway's Compress copies its own such table to the stack in every call.
HWY_INLINE hn::Vec<WordTag> move_up(hn::Vec<WordTag> tokens, hn::Mask<WordTag> kept) {
  std::uint8_t bits = 0;
  hn::StoreMaskBits(WordTag(), kept, &bits);
  return hn::TableLookupLanes(tokens,
                              hn::IndicesFromVec(WordTag(), widen(kKeptLanes[bits].data())));
}
#else
HWY_INLINE hn::Vec<WordTag> move_up(hn::Vec<WordTag> tokens, hn::Mask<WordTag> kept) {
  return hn::Compress(tokens, kept);
}
#endif

/// For any table. A token is the place of its state's row.
class GatherLanes {
 public:
  using Tag = WordTag;

  explicit GatherLanes(const MoveTable& table) : rows_(table.rows.data()), faces_(table.faces()) {}

  std::size_t token_of(std::size_t state) const { return state * faces_; }
  HWY_INLINE hn::Vec<Tag> move(hn::Vec<Tag> tokens, const std::uint8_t* rolls) const {
    return hn::GatherIndex(Tag(), rows_, tokens + widen(rolls));
  }

 private:
  const std::int32_t* rows_;
  std::size_t faces_;
};

#if HWY_TARGET == HWY_AVX3_DL
using SmallTag = hn::CappedTag<std::uint8_t, kVectorBytes>;

HWY_INLINE hn::Vec<SmallTag> move_up(hn::Vec<SmallTag> tokens, hn::Mask<SmallTag> kept) {
  return {_mm512_mask_compress_epi8(tokens.raw, kept.raw, tokens.raw)};
}
#elif HWY_TARGET == HWY_AVX3
using SmallTag = WordTag;
#endif

#if HWY_TARGET <= HWY_AVX3
/// For a table of bytes. A token is its state's number, and moves by a permutation of two vectors
/// for each face. With VBMI2 it is a byte. Without, it is a word, and picks its byte from a word.
class PermuteLanes {
 public:
  using Tag = SmallTag;

  explicit PermuteLanes(const MoveTable& table) : moves_(table.bytes) {
#pragma GCC unroll 6
    for (std::size_t face = 0; face < kHeldFaces; ++face) {
      held_[face] = load(face < moves_.size() ? face : 0);
      held_[face].number = hn::Set(Tag(), face);
    }
  }

  static std::size_t token_of(std::size_t state) { return state; }
  HWY_INLINE hn::Vec<Tag> move(hn::Vec<Tag> tokens, const std::uint8_t* rolls) const {
#if HWY_TARGET == HWY_AVX3_DL
    return look_up(tokens, hn::LoadU(Tag(), rolls));
#else
    const auto words = look_up(hn::ShiftRight<2>(tokens), widen(rolls));
    const auto shifts = hn::ShiftLeft<3>(tokens & hn::Set(Tag(), 3));
    return (words >> shifts) & hn::Set(Tag(), 0xff);
#endif
  }

 private:
  /// The faces whose moves stay in registers.
  static constexpr std::size_t kHeldFaces = 6;

  struct Face {
    hn::Vec<Tag> number, low, high;

    /// Replaces the places of the lanes that rolled this face by what lies there.
    HWY_INLINE hn::Vec<Tag> look_up(hn::Vec<Tag> places, hn::Vec<Tag> rolled) const {
#if HWY_TARGET == HWY_AVX3_DL
      return {
          _mm512_mask2_permutex2var_epi8(low.raw, places.raw, (rolled == number).raw, high.raw)};
#else
      return {
          _mm512_mask2_permutex2var_epi32(low.raw, places.raw, (rolled == number).raw, high.raw)};
#endif
    }
  };

  HWY_INLINE Face load(std::size_t face) const {
    return {hn::Set(Tag(), static_cast<hn::TFromD<Tag>>(face)),
            {_mm512_load_si512(&moves_[face][0])},
            {_mm512_load_si512(&moves_[face][kVectorBytes])}};
  }

  HWY_INLINE hn::Vec<Tag> look_up(hn::Vec<Tag> places, hn::Vec<Tag> rolled) const {
#pragma GCC unroll 6
    for (const Face& face : held_) places = face.look_up(places, rolled);
    for (std::size_t face = kHeldFaces; face < moves_.size(); ++face)
      places = load(face).look_up(places, rolled);
    return places;
  }

  std::span<const MoveTable::FaceMoves> moves_;
  Face held_[kHeldFaces];
};
#endif

/// Plays a round in groups of a few vectors: first all their moves, then all their moving up.
/// Where a store's address hangs on a move, a processor that guards against speculative store
/// bypass holds back every later load, and the moves could not overlap.
template <typename Lanes>
class RoundPlayer {
 public:
  RoundPlayer(const MoveTable& table, const Round& round) : table_(table), round_(round) {}

  std::size_t play() {
    const Lanes lanes(table_);
    std::size_t kept = 0;
    for (std::size_t first = 0; first < round_.games; first += kGroup * kWidth) {
      const std::size_t games = HWY_MIN(round_.games - first, kGroup * kWidth);
      const std::size_t vectors = hwy::DivCeil(games, kWidth);
      for (std::size_t v = 0; v < vectors; ++v) goes_on_[v] = hn::FirstN(Tag(), kWidth);
      goes_on_[vectors - 1] = hn::FirstN(Tag(), games - (vectors - 1) * kWidth);

      std::size_t still_on = games;
      for (std::size_t seat = 0; seat < round_.seats; ++seat) {
        const std::size_t before = std::exchange(still_on, move(lanes, seat, first, vectors));
        round_.finished[seat] += before - still_on;
      }
      if (table_.outcomes.size() > 1 && round_.seats == 1) tell_outcomes_apart(lanes, first, games);
      for (std::size_t seat = 0; seat < round_.seats; ++seat) close_up(seat, first, vectors, kept);
      kept += still_on;
    }
    return kept;
  }

 private:
  using Tag = typename Lanes::Tag;
  using Token = hn::TFromD<Tag>;
  static constexpr std::size_t kWidth = hn::MaxLanes(Tag());
  static constexpr std::size_t kGroup = 64;

  HWY_INLINE Token* tokens_of(std::size_t seat) const {
    return reinterpret_cast<Token*>(round_.tokens + seat * round_.lines_per_seat);
  }

  /// Returns how many of the group's games go on.
  HWY_INLINE std::size_t move(const Lanes& lanes, std::size_t seat, std::size_t first,
                              std::size_t vectors) {
    const auto first_outcome = hn::Set(Tag(), lanes.token_of(table_.live));
    Token* const tokens = tokens_of(seat) + first;
    const std::uint8_t* const rolls = round_.rolls + seat * round_.games + first;
    std::size_t still_on = 0;
    for (std::size_t v = 0; v < vectors; ++v) {
      const auto moved = lanes.move(hn::Load(Tag(), tokens + v * kWidth), rolls + v * kWidth);
      const auto goes_on = hn::And(goes_on_[v], moved < first_outcome);
      hn::Store(moved, Tag(), tokens + v * kWidth);
      goes_on_[v] = goes_on;
      still_on += hn::CountTrue(Tag(), goes_on);
    }
    return still_on;
  }

  /// Every game that finished has been counted as of the first outcome.
  HWY_INLINE void tell_outcomes_apart(const Lanes& lanes, std::size_t first,
                                      std::size_t games) const {
    const Token* const tokens = tokens_of(0) + first;
    for (std::size_t outcome = 1; outcome < table_.outcomes.size(); ++outcome) {
      const auto token = hn::Set(Tag(), lanes.token_of(table_.live + outcome));
      std::size_t count = 0;
      for (std::size_t i = 0; i < games; i += kWidth) {
        const auto in_use = hn::FirstN(Tag(), HWY_MIN(games - i, kWidth));
        count += hn::CountTrue(Tag(), hn::And(in_use, hn::Load(Tag(), tokens + i) == token));
      }
      round_.finished[0] -= count;
      round_.finished[outcome] += count;
    }
  }

  HWY_INLINE void close_up(std::size_t seat, std::size_t first, std::size_t vectors,
                           std::size_t kept) const {
    const Token* const from = tokens_of(seat) + first;
    Token* to = tokens_of(seat) + kept;
    for (std::size_t v = 0; v < vectors; ++v) {
      const auto goes_on = goes_on_[v];
      hn::StoreU(move_up(hn::Load(Tag(), from + v * kWidth), goes_on), Tag(), to);
      to += hn::CountTrue(Tag(), goes_on);
    }
  }

  const MoveTable& table_;
  const Round round_;
  hn::Mask<Tag> goes_on_[kGroup];
};

std::size_t play_on_lanes(const MoveTable& table, const Round& round) {
#if HWY_TARGET <= HWY_AVX3
  // Each face takes a permutation, and a gather takes about as long as one for each lane.
  const bool permutes = !table.bytes.empty() && table.faces() <= hn::Lanes(SmallTag());
  if (permutes) return RoundPlayer<PermuteLanes>(table, round).play();
#endif
  return RoundPlayer<GatherLanes>(table, round).play();
}

}  // namespace oddsmith::dice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::dice {

HWY_EXPORT(play_on_lanes);

std::size_t play_round(const MoveTable& table, const Round& round) {
  return HWY_DYNAMIC_DISPATCH(play_on_lanes)(table, round);
}

}  // namespace oddsmith::dice
#endif
