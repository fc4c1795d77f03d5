#include "batch/flow.h"

#include <malloc.h>
#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/flow_graph.h>

#include <deque>
#include <new>
#include <utility>
#include <variant>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "base/text.h"
#include "batch/batches.h"
#include "batch/ticker.h"
#include "batch/worker.h"

namespace oddsmith {
namespace {

using WorkItem = std::variant<Interval, GameShare>;

/// Past this share of the memory at which the process would be killed, fewer points are worked on
/// at once.
constexpr double kSafeShareOfMemory = 0.85;

/// source -> limiter -> workers -> writer, where the writer makes room in the limiter.
class Flow {
 public:
  Flow(const Study& study, const Ledger& saved, Journal& journal, std::size_t workers,
       const std::stop_token& stop)
      : with_the_caller_(stop, [this] { stop_.request_stop(); }),
        run_{study, saved, journal, stop_.get_token()} {
    for (std::size_t i = 0; i < workers; ++i) idle_.push(&workers_.emplace_back(run_));
  }

  /// Returns false if the workers together ran short of memory, and so gave up.
  bool run(const Share& left, const Progress& start, const RunOptions& options) {
    {
      const std::jthread ticker = start_ticker(std::clamp(options.save_every / 2, 0.001, 0.1),
                                               [&] { tick(start, options); });
      has_ticker_ = ticker.joinable();
      make_passes(left);
    }
    if (fault_) std::rethrow_exception(fault_);
    if (unfinished_ && !short_of_memory_) throw Stopped();
    return !unfinished_;
  }

 private:
  void make_passes(const Share& left) {
    // Points that were begun go one by one, so that their exact answers are taken from the parts.
    Intervals begun;
    for (const std::uint64_t point : run_.saved.begun()) {
      if (overlaps(left.points, {point, point + 1})) begun.push_back({point, point + 1});
    }
    std::deque<WorkItem> first(left.games.begin(), left.games.end());
    first.insert(first.end(), begun.begin(), begun.end());
    pass(std::move(first), without(left.points, begun), Batches::kMaxRows);
    pass({}, united(std::exchange(postponed_, {})), kLanes);
  }

  /// Called now and then from outside the arena, whose threads may all be busy for long.
  void tick(Progress progress, const RunOptions& options) {
    // A worker may be slow to notice a signal, and the process may not be given that long.
    if (run_.stop.stop_requested()) run_.journal.try_to_save();
    guarded([&] {
      run_.journal.save_if_due();
      for (Worker& worker : workers_) {
        worker.call_off_if_overlong();
        if (progress.large_point.empty()) progress.large_point = worker.progress().text();
      }
      progress.done += run_.points_done;
      progress.games = run_.games_played;
      options.on_progress(progress);
      if (workers_.size() == 1) return;
      if (!safe_bytes_) safe_bytes_ = kSafeShareOfMemory * resident_limit();
      if (resident_bytes() > *safe_bytes_) throw std::bad_alloc();
    });
  }

  void pass(std::deque<WorkItem> first, Intervals points, std::size_t max_rows) {
    namespace flow = tbb::flow;
    Batches batches(run_.study, std::move(points), workers_.size(), max_rows);
    flow::graph graph;
    flow::input_node<WorkItem> source(graph, [&](tbb::flow_control& control) {
      std::optional<WorkItem> task;
      guarded([&] { task = next_task(first, batches); });
      if (!task) control.stop();
      return task.value_or(WorkItem());
    });
    flow::limiter_node<WorkItem> limiter(graph, 2 * workers_.size());
    flow::function_node<WorkItem, Answered> workers(
        graph, workers_.size(), [&](const WorkItem& task) {
          Answered answered;
          Worker* worker = nullptr;
          CHECK(idle_.try_pop(worker));
          guarded([&] { answered = work_on(task, *worker, batches); });
          idle_.push(worker);
          return answered;
        });
    flow::function_node<Answered> writer(graph, flow::serial, [&](const Answered& answered) {
      write(answered);
      return flow::continue_msg();
    });
    flow::make_edge(source, limiter);
    flow::make_edge(limiter, workers);
    flow::make_edge(workers, writer);
    flow::make_edge(writer, limiter.decrementer());
    source.activate();
    graph.wait_for_all();
  }

  static std::optional<WorkItem> next_task(std::deque<WorkItem>& first, Batches& batches) {
    if (first.empty()) return batches.next();
    const WorkItem task = first.front();
    first.pop_front();
    return task;
  }

  Answered work_on(const WorkItem& task, Worker& worker, Batches& batches) {
    const Stopwatch watch;
    Answered answered = workers_.size() > 1 ? attempt(task, worker) : attempt_alone(task, worker);
    if (const auto* batch = std::get_if<Interval>(&task)) {
      batches.measure(batch->size(), answered.postponed.size() > 0 ? kInfinity : watch.seconds(),
                      answered.record ? answered.record->bytes.size() : 0);
    }
    return answered;
  }

  static Answered attempt(const WorkItem& task, Worker& worker) {
    if (const auto* batch = std::get_if<Interval>(&task)) return worker.answer(*batch);
    worker.play(std::get<GameShare>(task));
    return {};
  }

  /// No other worker holds memory. A point is too large if it fails by itself, with no cache.
  Answered attempt_alone(const WorkItem& task, Worker& worker) {
    const auto* batch = std::get_if<Interval>(&task);
    const bool is_one_point = batch == nullptr || batch->size() == 1;
    for (int tries = is_one_point ? 2 : 1; tries > 0; --tries) {
      try {
        return attempt(task, worker);
      } catch (const std::bad_alloc&) {
        worker.free_memory();
      }
    }
    if (is_one_point) {
      return worker.give_up(batch != nullptr ? batch->first : std::get<GameShare>(task).point);
    }
    for (std::uint64_t point = batch->first; point < batch->last; ++point) {
      run_.journal.add(attempt_alone(Interval{point, point + 1}, worker).record);
    }
    return {};
  }

  void write(const Answered& answered) {
    if (answered.record) run_.journal.add(answered.record);
    if (answered.postponed.size() > 0) postponed_.push_back(answered.postponed);
    guarded([&] {
      run_.journal.save_if_full();
      if (!has_ticker_) run_.journal.save_if_due();
    });
  }

  /// No exception may leave a node: oneTBB would drop the answers that wait for the writer, and
  /// other workers would go on. The first fault stops the run instead.
  template <typename Step>
  void guarded(const Step& step) {
    try {
      throw_if_stopped(run_.stop);
      step();
    } catch (const Stopped&) {
      unfinished_ = true;
    } catch (const std::bad_alloc&) {
      unfinished_ = short_of_memory_ = true;
      stop_.request_stop();
    } catch (...) {
      const std::lock_guard lock(fault_mutex_);
      if (!fault_) fault_ = std::current_exception();
      stop_.request_stop();
    }
  }

  std::stop_source stop_;
  std::stop_callback<std::function<void()>> with_the_caller_;
  RunState run_;
  std::deque<Worker> workers_;
  tbb::concurrent_queue<Worker*> idle_;
  bool has_ticker_ = false;
  std::optional<double> safe_bytes_;  ///< Looked up at the first tick, which short runs never have.
  std::vector<Interval> postponed_;
  std::atomic<bool> unfinished_ = false;
  std::atomic<bool> short_of_memory_ = false;
  std::mutex fault_mutex_;
  std::exception_ptr fault_;
};

}  // namespace

void do_share(const Study& study, const Share& share, const Ledger& saved, Journal& journal,
              const RunOptions& options) {
  const double total = size_of(study, share);
  Progress start{.total = total, .resumed = total - size_left(study, share, saved)};
  Ledger done = saved;
  for (std::size_t workers = worker_count();; workers /= 2) {
    if (Flow(study, done, journal, workers, options.stop)
            .run(undone(share, done), start, options)) {
      return;
    }
    throw_if_stopped(options.stop);
    if (workers == 1) throw Failure("out of memory");
    // The heaps of other threads keep what was freed, and it would count against the next try.
    malloc_trim(0);
    journal.save();
    done.add(journal.extents());
    start.done = total - size_left(study, share, done) - start.resumed;
    options.on_message(fmt::format("Memory ran short, so the work goes on with {}.",
                                   counted(workers / 2, "thread")));
  }
}

}  // namespace oddsmith
