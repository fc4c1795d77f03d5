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

/// The lanes that hold one of the games from `first` on.
template <typename Tag>
HWY_INLINE hn::Mask<Tag> lanes_in_use(Tag tag, std::size_t first, std::size_t games) {
  return hn::FirstN(tag, HWY_MIN(games - first, hn::Lanes(tag)));
}

template <typename Lanes>
std::size_t play_alone(const MoveTable& table, const Round round) {
  const Lanes lanes(table);
  const typename Lanes::Tag tag;
  auto* const tokens = reinterpret_cast<hn::TFromD<typename Lanes::Tag>*>(round.tokens);
  const std::size_t live = table.live;
  const std::size_t outcomes = table.outcomes.size();
  const auto first_outcome = hn::Set(tag, lanes.token_of(live));
  std::size_t kept = 0;
  std::uint64_t of_later_outcomes = 0;
  for (std::size_t i = 0; i < round.games; i += hn::Lanes(tag)) {
    const auto in_use = lanes_in_use(tag, i, round.games);
    const auto moved = lanes.move(hn::LoadU(tag, tokens + i), round.rolls + i);
    const auto goes_on = hn::And(in_use, moved < first_outcome);
    hn::StoreU(move_up(moved, goes_on), tag, tokens + kept);
    kept += hn::CountTrue(tag, goes_on);
    for (std::size_t outcome = 1; outcome < outcomes; ++outcome) {
      const auto has_it = moved == hn::Set(tag, lanes.token_of(live + outcome));
      const std::size_t count = hn::CountTrue(tag, hn::And(in_use, has_it));
      round.finished[outcome] += count;
      of_later_outcomes += count;
    }
  }
  round.finished[0] += round.games - kept - of_later_outcomes;
  return kept;
}

template <typename Lanes>
std::size_t play_seats(const MoveTable& table, const Round round) {
  const Lanes lanes(table);
  const typename Lanes::Tag tag;
  auto* const tokens = reinterpret_cast<hn::TFromD<typename Lanes::Tag>*>(round.tokens);
  const std::size_t stride = round.lines_per_seat * sizeof(Line) / sizeof(*tokens);
  const auto home = hn::Set(tag, lanes.token_of(table.live));
  std::size_t kept = 0;
  for (std::size_t i = 0; i < round.games; i += hn::Lanes(tag)) {
    auto goes_on = lanes_in_use(tag, i, round.games);
    for (std::size_t seat = 0; seat < round.seats; ++seat) {
      auto* const place = tokens + seat * stride + i;
      const auto moved = lanes.move(hn::LoadU(tag, place), round.rolls + seat * round.games + i);
      hn::StoreU(moved, tag, place);
      const auto on_the_way = moved < home;
      round.finished[seat] += hn::CountTrue(tag, hn::AndNot(on_the_way, goes_on));
      goes_on = hn::And(on_the_way, goes_on);
    }
    for (std::size_t seat = 0; seat < round.seats; ++seat) {
      auto* const own = tokens + seat * stride;
      hn::StoreU(move_up(hn::LoadU(tag, own + i), goes_on), tag, own + kept);
    }
    kept += hn::CountTrue(tag, goes_on);
  }
  return kept;
}

template <typename Lanes>
std::size_t play_on(const MoveTable& table, const Round& round) {
  return round.seats == 1 ? play_alone<Lanes>(table, round) : play_seats<Lanes>(table, round);
}

std::size_t play_on_lanes(const MoveTable& table, const Round& round) {
#if HWY_TARGET <= HWY_AVX3
  // Each face takes a permutation, and a gather takes about as long as one for each lane.
  const bool permutes = !table.bytes.empty() && table.faces() <= hn::Lanes(SmallTag());
  if (permutes) return play_on<PermuteLanes>(table, round);
#endif
  return play_on<GatherLanes>(table, round);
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
