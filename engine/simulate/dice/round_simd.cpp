#include "simulate/dice/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulate/dice/round_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::dice::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A token is the place of its state's row, and moves by a gather.
class WordLanes {
 public:
  using Token = std::int32_t;
  using Tag = hn::CappedTag<Token, kVectorBytes / sizeof(Token)>;

  explicit WordLanes(const MoveTable& table) : rows_(table.rows.data()), faces_(table.faces()) {}

  Token token_of(std::size_t state) const { return static_cast<Token>(state * faces_); }
  HWY_INLINE hn::Vec<Tag> move(hn::Vec<Tag> tokens, const std::uint8_t* rolls) const {
    const auto faces = hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), rolls));
    return hn::GatherIndex(Tag(), rows_, tokens + faces);
  }
  static HWY_INLINE hn::Vec<Tag> move_up(hn::Vec<Tag> tokens, hn::Mask<Tag> kept) {
    return hn::Compress(tokens, kept);
  }

 private:
  const Token* rows_;
  std::size_t faces_;
};

#if HWY_TARGET == HWY_AVX3_DL
/// A token is its state's number, and moves by a permutation of the table of its face.
class ByteLanes {
 public:
  using Token = std::uint8_t;
  using Tag = hn::CappedTag<Token, kVectorBytes>;

  explicit ByteLanes(const MoveTable& table) : bytes_(table.bytes.data()), faces_(table.faces()) {}

  static Token token_of(std::size_t state) { return static_cast<Token>(state); }
  HWY_INLINE hn::Vec<Tag> move(hn::Vec<Tag> tokens, const std::uint8_t* rolls) const {
    const Tag tag;
    const auto rolled = hn::LoadU(tag, rolls);
    auto face = hn::Zero(tag);
    const Token* const end = bytes_ + faces_ * MoveTable::kByteStates;
    for (const Token* table = bytes_; table != end; table += MoveTable::kByteStates) {
      tokens.raw = _mm512_mask2_permutex2var_epi8(hn::LoadU(tag, table).raw, tokens.raw,
                                                  (rolled == face).raw,
                                                  hn::LoadU(tag, table + kVectorBytes).raw);
      face += hn::Set(tag, 1);
    }
    return tokens;
  }
  static HWY_INLINE hn::Vec<Tag> move_up(hn::Vec<Tag> tokens, hn::Mask<Tag> kept) {
    return {_mm512_mask_compress_epi8(tokens.raw, kept.raw, tokens.raw)};
  }

 private:
  const Token* bytes_;
  std::size_t faces_;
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
  auto* const tokens = reinterpret_cast<typename Lanes::Token*>(round.tokens);
  const std::size_t live = table.live;
  const std::size_t outcomes = table.outcomes.size();
  const auto first_outcome = hn::Set(tag, lanes.token_of(live));
  std::size_t kept = 0;
  std::uint64_t of_later_outcomes = 0;
  for (std::size_t i = 0; i < round.games; i += hn::Lanes(tag)) {
    const auto in_use = lanes_in_use(tag, i, round.games);
    const auto moved = lanes.move(hn::LoadU(tag, tokens + i), round.rolls + i);
    const auto goes_on = hn::And(in_use, moved < first_outcome);
    hn::StoreU(Lanes::move_up(moved, goes_on), tag, tokens + kept);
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
  auto* const tokens = reinterpret_cast<typename Lanes::Token*>(round.tokens);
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
      hn::StoreU(Lanes::move_up(hn::LoadU(tag, own + i), goes_on), tag, own + kept);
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
#if HWY_TARGET == HWY_AVX3_DL
  if (!table.bytes.empty()) return play_on<ByteLanes>(table, round);
#endif
  return play_on<WordLanes>(table, round);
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
