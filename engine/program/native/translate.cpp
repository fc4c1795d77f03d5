#include "program/native/translate.h"

#include "program/native/statements.h"

namespace oddsmith::native {
namespace {

/// Those of a PlayFunction.
constexpr std::string_view kParameters =
    "i8* %host, double* noalias %inputs, double %max_turns, "
    " i32* noalias %seeds, i32 %games, i64* noalias %rows, "
    "i64* %pass_limit, i64* %first_free, i32* %memory";

/// Writes the loop over games around the code of one game.
class FunctionWriter {
 public:
  FunctionWriter(const program::Executable& executable, const CodeTerms& terms, int width,
                 const std::deque<PooledList>& tables)
      : ir_(width),
        path_(ir_),
        flow_(path_),
        loops_(path_, flow_),
        game_(executable, terms, tables, path_, flow_, loops_),
        begun_(ir_.slot("i32")) {}

  std::string write() {
    open();
    if (ir_.has_lanes()) {
      play_on_lanes();
    } else {
      play_one_by_one();
    }
    ir_.begin_block("done");
    ir_.line("ret i32 {}", ir_.raw("load i32, i32* {}", begun_));
    ir_.begin_block("refuse");
    ir_.line("ret i32 %games");
    return ir_.module(kParameters);
  }

 private:
  void open() {
    path_.give_up_label = "refuse";
    game_.open();
    if (ir_.has_lanes()) ir_.leave_if(ir_.any(ir_.load(IrType::kBit, path_.given_up())), "refuse");
    loops_.begin_games();
  }

  void play_one_by_one() {
    ir_.jump_into(path_.give_up_label = "next_game");
    const std::string number = ir_.raw("load i32, i32* {}", begun_);
    ir_.leave_if(ir_.raw("icmp eq i32 {}, %games", number), "done");
    ir_.line("store i32 {}, i32* {}", ir_.raw("add i32 {}, 1", number), begun_);
    loops_.reset_passes();
    keep(game_.play(ir_.effect(IrType::kInt, fmt::format("zext i32 {} to i64", number))));
    if (path_.is_reachable) ir_.line("br label %next_game");
  }

  /// Each round begins new games in the idle lanes, and runs through the program once.
  void play_on_lanes() {
    const std::size_t room = ir_.reserve();
    const std::string busy = ir_.slot(ir_.type(IrType::kBit));
    path_.give_up_label = "done";
    ir_.jump_into("round");
    keep(game_.play(begin_games(path_.negation(ir_.load(IrType::kBit, busy)))));

    const IrValue parked = loops_.parked_lanes();
    ir_.store(parked, busy);
    const std::string has_more =
        ir_.raw("icmp ult i32 {}, %games", ir_.raw("load i32, i32* {}", begun_));
    ir_.line("br i1 {}, label %round, label %done",
             ir_.raw("or i1 {}, {}", has_more, ir_.any(parked)));

    loops_.set_patience(room);
  }

  /// Gives the idle lanes the next games in turn, makes them the path, and returns their numbers.
  IrValue begin_games(const IrValue& idle) {
    const std::string first = ir_.raw("load i32, i32* {}", begun_);
    const IrValue own_bit = ir_.binary("shl", int_constant(1), ir_.lane_numbers());
    const IrValue idle_before = ir_.binary("and", ir_.splat(IrType::kInt, ir_.bits_of(idle)),
                                           ir_.binary("sub", own_bit, int_constant(1)));
    const IrValue game =
        ir_.binary("add", ir_.splat(IrType::kInt, first), ir_.intrinsic("ctpop", {idle_before}));
    path_.mask = path_.both(idle, path_.less(game, ir_.splat(IrType::kInt, "%games")));
    ir_.line("store i32 {}, i32* {}", ir_.raw("add i32 {}, {}", first, ir_.count_of(path_.mask)),
             begun_);
    ir_.store(path_.both(ir_.load(IrType::kBit, path_.given_up()), path_.negation(idle)),
              path_.given_up());
    return game;
  }

  /// Takes the result of GameWriter::play.
  void keep(const std::vector<IrValue>& results) {
    if (results.empty()) return;
    loops_.check_passes();
    const IrValue finished = path_.still_playing();
    const std::int64_t columns = std::ssize(results) - 1;
    const IrValue row = ir_.binary("mul", results[0], int_constant(columns));
    const IrValue games = ir_.has_lanes() ? ir_.splat(IrType::kInt, "%games") : IrValue();
    const IrValue spare_row = ir_.binary("mul", games, int_constant(columns));
    for (std::int64_t column = 0; column < columns; ++column) {
      const IrValue value = path_.as_int(results[column + 1]);
      const std::string cells = ir_.raw("getelementptr i64, i64* %rows, i64 {}", column);
      ir_.scatter(value.type == IrType::kReal ? value : ir_.cast("sext", value, IrType::kWide),
                  cells, IrType::kWide, row, finished, spare_row);
    }
  }

  IrWriter ir_;
  CodePath path_;
  FlowWriter flow_;
  LoopWriter loops_;
  GameWriter game_;
  std::string begun_;  ///< The slot that counts the games begun.
};

}  // namespace

std::string translate(const program::Executable& executable, const CodeTerms& terms, int width,
                      const std::deque<PooledList>& tables) {
  return FunctionWriter(executable, terms, width, tables).write();
}

}  // namespace oddsmith::native
