// The virtual clock, timers, interrupt dispatch, and tasks as coroutines.
//
// A task that starts or wakes preempts one of lower priority. Tasks that never block get time slices
// in turn, regardless of their priority, as if the chip had a core for each.
#ifdef __APPLE__
#define _XOPEN_SOURCE 700  // for ucontext.h
#define _DARWIN_C_SOURCE
#endif

#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "internal.h"

namespace oledsnake {
namespace {

constexpr Time kTimeSlice = kMillisecond;
// A Tick at this interval restarts the parent's timeout.
constexpr Time kTickInterval = 100 * kMillisecond;
// The maximum delay of an interrupt that a part raises in response to a pin write.
constexpr Time kMaxStaleTime = 100 * kMicrosecond;
constexpr Time kMaxWaitTime = 3600 * kSecond;
constexpr Time kMinTimerPeriod = kMicrosecond;
constexpr size_t kStackSize = 1 << 20;
constexpr size_t kGuardSize = 64 << 10;

struct Coroutine : Task {
  Callback function;
  void *argument;
  Time wake_time;
  const void *channel;
  bool is_blocked;  // the task is new, sleeps or awaits a notification, as opposed to spending time
  unsigned long sequence_number;  // orders tasks of equal wake_time and priority
  char *stack;
  ucontext_t context;
  Coroutine *next;
};

// Static constructors run as this task, which then is deleted.
Coroutine startup_task;
Coroutine *tasks = &startup_task;
Coroutine *current = &startup_task;
unsigned long sequence_count;
Time slice_end;

// The active timers, ordered by deadline.
Timer *interrupt_timers;
Timer *task_timers;
Task *timer_task;
Time reset_time;
Time next_tick_time;
bool is_in_interrupt;
bool are_interrupts_masked;
// The channel of wait_for_activity.
const char activity_channel = 0;
int activity_waiter_count;

Time get_earlier(Time a, Time b) { return a < b ? a : b; }

bool can_preempt() { return !is_in_interrupt && !are_interrupts_masked; }

Timer **get_timer_list(const Timer *timer) { return timer->runs_in_task ? &task_timers : &interrupt_timers; }

void insert_timer(Timer *timer) {
  Timer **link = get_timer_list(timer);
  while (*link && (*link)->deadline <= timer->deadline) link = &(*link)->next;
  timer->next = *link;
  timer->is_active = true;
  *link = timer;
}

// Calls the handler of timer, the first of its list, and returns false if it is null or has not expired.
bool dispatch_timer(Timer *timer) {
  if (!timer || timer->deadline > board.now) return false;
  stop_timer(timer);
  if (timer->period > 0) {  // periods that passed with interrupts masked raise one interrupt
    timer->deadline += ((board.now - timer->deadline) / timer->period + 1) * timer->period;
    insert_timer(timer);
  }
  if (timer->callback) timer->callback(timer->argument);
  return true;
}

void dispatch_interrupts() {
  if (!can_preempt()) return;
  is_in_interrupt = true;
  while (dispatch_pin_interrupt() || dispatch_timer(interrupt_timers)) {
    if (activity_waiter_count > 0) notify_waiters(&activity_channel);
  }
  is_in_interrupt = false;
}

// Advances the clock to end, or to an earlier interrupt, and calls the handlers.
void advance_to_event(Time end) {
  progress_count++;
  end = get_earlier(end, board.now + kMaxWaitTime);
  if (interrupt_timers && can_preempt()) end = get_earlier(end, interrupt_timers->deadline);
  if (end < board.now) end = board.now;

  if (end >= board.stable_until || (end - kMaxStaleTime >= board.stale_since && has_watched_pins())) {
    wait_for_board(end);
  } else {
    board.now = end;
  }
  if (board.now >= next_tick_time) {
    next_tick_time = board.now + kTickInterval;
    send_request({Opcode::kTick});
    flush_requests();
  }
  dispatch_interrupts();
}

bool is_runnable(const Coroutine *task) { return !task->is_suspended && !task->is_deleted; }

bool runs_before(const Coroutine *a, const Coroutine *b) {
  if (a->wake_time != b->wake_time) return a->wake_time < b->wake_time;
  if (a->priority != b->priority) return a->priority > b->priority;
  return a->sequence_number < b->sequence_number;
}

// Returns the runnable task that wakes first, or null. It frees the stacks of deleted tasks.
Coroutine *find_next_task() {
  Coroutine *best = nullptr;
  for (Coroutine **link = &tasks; *link;) {
    Coroutine *task = *link;
    if (task->is_deleted && task != current) {  // the sketch may still hold its handle, so the Task stays allocated
      if (task->stack) munmap(task->stack, kStackSize);
      *link = task->next;
      continue;
    }
    if (is_runnable(task) && (!best || runs_before(task, best))) best = task;
    link = &task->next;
  }
  return best;
}

// Returns whether task preempts other at its wake_time.
bool has_precedence(const Coroutine *task, const Coroutine *other) {
  return task->is_blocked && is_runnable(task) && task->priority > other->priority;
}

// Returns the task of the highest priority that preempts candidate now, or else candidate.
Coroutine *apply_preemption(Coroutine *candidate) {
  for (Coroutine *task = tasks; task; task = task->next) {
    if (task->wake_time <= board.now && has_precedence(task, candidate)) candidate = task;
  }
  return candidate;
}

// Ends the time slice of owner no later than its next preemption.
void limit_time_slice(const Coroutine *owner) {
  for (const Coroutine *task = tasks; task; task = task->next) {
    if (has_precedence(task, owner)) slice_end = get_earlier(slice_end, task->wake_time);
  }
}

// Runs other tasks until wake_time, or until channel is notified.
void block_current_task(Time wake_time, const void *channel) {
  current->wake_time = wake_time;
  current->channel = channel;
  current->sequence_number = ++sequence_count;
  dispatch_interrupts();

  Coroutine *next;
  while (!(next = find_next_task()) || next->wake_time > board.now) advance_to_event(next ? next->wake_time : kNever);
  next = apply_preemption(next);
  next->channel = nullptr;
  next->is_blocked = false;
  slice_end = board.now + kTimeSlice;
  limit_time_slice(next);
  if (next == current) return;

  if (activity_waiter_count > 0 && channel != &activity_channel) notify_waiters(&activity_channel);
  Coroutine *previous = current;
  current = next;
  swapcontext(&previous->context, &next->context);
}

void advance_without_switch(Time end) {
  do {
    advance_to_event(end);
  } while (board.now < end);
}

void run_current_task() {
  current->function(current->argument);
  report_crash("a FreeRTOS task returns from its function instead of calling vTaskDelete(NULL)");
}

void prepare_to_wait() {
  if (are_ports_in_use) synchronize_ports();
  if (!is_in_interrupt) reset_block_count();
}

void run_timer_task(void *) {
  for (;;) {
    if (!dispatch_timer(task_timers)) wait_for_notification(&task_timers, task_timers ? task_timers->deadline - reset_time : kNever);
  }
}

// Makes the timer task read its next deadline again, and starts it if necessary.
void wake_timer_task() {
  constexpr unsigned kPriority = 22;  // as ESP-IDF's esp_timer task
  if (!timer_task) timer_task = create_task(run_timer_task, nullptr, "esp_timer", kPriority, 0);
  notify_waiters(&task_timers);
}

}  // namespace

void connect_to_board() {
  wait_for_board(0);
  reset_time = board.now;
}

void run_tasks() {
  startup_task.is_deleted = true;
  for (;;) block_current_task(kNever, nullptr);
}

Time get_uptime() { return board.now - reset_time; }

void spend_time(Time duration) {
  prepare_to_wait();
  const Time end = board.now + duration;
  if (end >= slice_end && can_preempt()) {
    block_current_task(end, nullptr);
  } else {
    advance_without_switch(end);
  }
}

void sleep_for(Time duration) {
  if (!is_in_interrupt) slice_end = board.now;
  if (can_preempt()) current->is_blocked = true;
  spend_time(duration);
}

void wait_for_notification(const void *channel, Time deadline) {
  prepare_to_wait();
  const Time wake_time = deadline == kNever ? kNever : deadline + reset_time;
  if (can_preempt()) {
    current->is_blocked = true;
    block_current_task(wake_time, channel);
  } else {
    advance_to_event(wake_time);
  }
}

void notify_waiters(const void *channel) {
  for (Coroutine *task = tasks; task; task = task->next) {
    if (task->channel == channel) {
      task->wake_time = get_earlier(task->wake_time, board.now);
      if (channel != &activity_channel && task->priority >= current->priority) slice_end = board.now;
    }
  }
  if (channel != &activity_channel) yield_to_higher_priority();
}

void yield_to_higher_priority() {
  limit_time_slice(current);
  if (!can_preempt() || current == &startup_task || apply_preemption(current) == current) return;
  current->is_blocked = true;  // so that it resumes before any task of lower priority
  block_current_task(board.now, nullptr);
}

void wait_for_activity(Time max_duration) {
  if (!can_preempt()) return advance_without_switch(board.now + max_duration);
  activity_waiter_count++;
  block_current_task(board.now + max_duration, &activity_channel);
  activity_waiter_count--;
}

Task *create_task(Callback function, void *argument, const char *name, unsigned priority, int core) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS;
#ifdef MAP_32BIT
  flags |= MAP_32BIT;  // code for 32-bit chips stores pointers in uint32_t
#endif
  void *stack = mmap(nullptr, kStackSize, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (stack == MAP_FAILED) return nullptr;
  mprotect(stack, kGuardSize, PROT_NONE);

  auto *task = new Coroutine{};
  strncat(task->name, name ? name : "", sizeof task->name - 1);
  task->priority = priority;
  task->core = core;
  task->function = function;
  task->argument = argument;
  task->wake_time = board.now;
  task->is_blocked = true;
  task->sequence_number = ++sequence_count;
  task->stack = static_cast<char *>(stack);
  getcontext(&task->context);
  task->context.uc_stack.ss_sp = stack;
  task->context.uc_stack.ss_size = kStackSize;
  makecontext(&task->context, run_current_task, 0);
  task->next = tasks;
  tasks = task;
  limit_time_slice(current);
  return task;
}

Task *get_current_task() { return current; }

void start_timer(Timer *timer, Time delay, Time period) {
  stop_timer(timer);
  timer->deadline = board.now + (delay < kMinTimerPeriod ? kMinTimerPeriod : delay);
  timer->period = period > 0 && period < kMinTimerPeriod ? kMinTimerPeriod : period;
  insert_timer(timer);
  if (timer->runs_in_task) wake_timer_task();
}

void stop_timer(Timer *timer) {
  if (!timer->is_active) return;
  timer->is_active = false;
  for (Timer **link = get_timer_list(timer); *link; link = &(*link)->next) {
    if (*link == timer) {
      *link = timer->next;
      return;
    }
  }
}

void set_interrupts_masked(bool is_masked) {
  if (is_in_interrupt) return;  // the return from a handler restores the mask
  are_interrupts_masked = is_masked;
  dispatch_interrupts();
  yield_to_higher_priority();
}

}  // namespace oledsnake
