#include "app/session/player.hpp"
#include "compute/worlds.hpp"
#include "render/views.hpp"

namespace triptych {
namespace {

/// A batch that takes longer shows how far it has got, so that a long jump can be watched and cancelled.
constexpr double batch_seconds = 0.1;
constexpr double draft_patience_seconds = 0.5;

}  // namespace

Player::Player(const Scene& scene, std::shared_ptr<Device> device, SharingPath sharing,
               std::function<void()> on_progress)
    : scene_(scene.unmoved()),
      present_(scene_.at(0)),
      sharing_(sharing),
      device_(device->info()),
      view_(make_view(scene_.schema())),
      worker_(std::move(on_progress)) {
    worker_.start([this, loaded = scene_, device = std::move(device)] {
        timeline_ = std::make_unique<Timeline>(world_of(loaded), loaded, device);
        timeline_->simulation().keep_states();
    });
}

bool Player::is_at_rest() const {
    if (is_busy() || next_device_) return false;
    return has_failed_ || (!has_work() && (!frame_.is_coarse || mode_ == Mode::lending));
}

bool Player::has_work() const {
    return is_playing_ || is_stale_ || wants_rewind_ || target_ != step_;
}

void Player::set_mode(Mode mode) {
    if (mode == mode_) return;
    // A borrower may have changed what the simulation keeps of its last picture.
    if (mode == Mode::filming || (mode_ == Mode::lending && timeline_->simulation().paints_pixels()))
        is_stale_ = true;
    mode_ = mode;
    batch_is_for_film_ = frame_is_for_film_ = false;
    if (mode == Mode::lending) pause();
    if (!request_.is_draft) stop_.request_stop();
}

Timeline* Player::lent_timeline() const {
    return mode_ == Mode::lending && is_at_rest() ? timeline_.get() : nullptr;
}

// Between two steps of a playing scene, a change of the view waits for the next.
bool Player::has_film_frame() const {
    return frame_is_for_film_ && (frame_is_new_ || (canvas_is_stale_ && is_at_rest()));
}

bool Player::is_up_to_date() const {
    const bool awaits_edits = is_stale_ || (is_busy() && batch_brings_edits_);
    return !frame_.is_coarse && (!awaits_edits || has_failed_);
}

bool Player::update(Size size) {
    revised_step_.reset();
    if (size != request_.size && mode_ != Mode::lending) {
        is_stale_ = true;
        cancel_stale_work();
    }
    if (is_working()) return false;
    const bool is_moving = task_ == Task::moving;
    try {
        const bool has_new_frame = is_busy() && collect();
        if (!timeline_ || is_at_rest()) return has_new_frame;
        if (next_device_) {
            task_ = Task::moving;
            device_ = next_device_->info();
            worker_.start([this, device = std::exchange(next_device_, nullptr), is_rescue = is_stranded()] {
                timeline_->move_to(device, is_rescue);
            });
            is_stale_ = true;
            has_failed_ = false;
        } else {
            start_batch(size);
        }
        return has_new_frame;
    } catch (const DeviceError&) {
        const bool was_refused = is_moving && timeline_->device()->info().id != device_.id;
        if (!was_refused && !interrupted_) interrupted_ = {target_, is_playing_};
        give_up();
        throw;
    } catch (...) {
        give_up();
        throw;
    }
}

// Drafts are spared for a while, or steady input would let none finish.
void Player::cancel_stale_work() {
    if (batch_is_for_film_) return;
    if (!request_.is_draft || batch_watch_.seconds() > draft_patience_seconds) stop_.request_stop();
}

void Player::give_up() {
    loan_.reset();
    back_.reset();
    is_playing_ = false;
    has_failed_ = true;
    goal_.reset();
    step_ = target_ = timeline_ ? timeline_->step() : 0;
}

void Player::move_to(std::shared_ptr<Device> device) {
    next_device_ = std::move(device);
    if (!interrupted_) return;
    target_ = interrupted_->target;
    is_playing_ = interrupted_->is_playing;
}

std::optional<std::string> Player::destination() const {
    if (next_device_) return next_device_->info().id;
    return !has_failed_ && front_ && front_->device().info().id != device_.id ? std::optional(device_.id)
                                                                              : std::nullopt;
}

bool Player::collect() {
    const Task task = std::exchange(task_, Task::none);
    worker_.collect();
    interrupted_.reset();
    const std::uint64_t before = std::exchange(step_, timeline_->step());
    if (std::exchange(stops_short_, false)) target_ = step_;
    if (std::exchange(batch_has_goal_, false)) {
        target_ = step_;
        if (has_met_goal_) pause();
    }
    if (task != Task::batch || !loan_) return false;

    const Stopwatch sharing;
    costs_.compute += work_seconds_;
    loan_->finish();
    loan_.reset();
    measure_rate(step_ >= before ? step_ - before : step_);
    if (!painted_) {
        is_stale_ = true;
        return false;
    }
    frame_ = std::move(*painted_);
    std::swap(front_, back_);
    view_->take(frame_, front_->name());
    front_->note_drawn();
    costs_.sharing += sharing.seconds();
    frame_is_for_film_ = batch_is_for_film_ && step_ == target_;
    frame_is_new_ = true;
    bytes_read_back_ = front_->device().bytes_read_back() - bytes_before_;
    canvas_is_stale_ = true;
    if (pending_.empty() && !wants_rewind_)
        present_ = scene_.at(step_);  // the journal may have changed something
    return true;
}

void Player::choose_target(Size size) {
    if (std::exchange(wants_rewind_, false)) {
        scene_ = present_.unmoved();
        pending_.clear();
    }
    for (const auto& [edit, step] : std::exchange(pending_, {})) scene_.record(step.value_or(step_), edit);
    // A film starts with the step that is there.
    const bool starts_film = mode_ == Mode::filming && !frame_is_for_film_;
    if (is_playing_ && target_ == step_ && !starts_film) target_ += present_.integer("steps_per_frame");

    const StepLimit limit = timeline_->simulation().limit(present_, size);
    const bool is_at_limit = static_cast<std::int64_t>(target_) > limit.last_step;
    if (is_at_limit && target_ > step_) {
        target_ = std::max(step_, static_cast<std::uint64_t>(std::max<std::int64_t>(limit.last_step, 0)));
        is_playing_ = false;
    }
    limit_note_ = static_cast<std::int64_t>(target_) >= limit.last_step ? limit.cause : "";
}

void Player::start_batch(Size size) {
    // A rewind replaces the journal, so it must reach step 0 before anything else happens.
    const bool rewinds = wants_rewind_;
    choose_target(size);
    stop_ = {};
    batch_is_for_film_ = mode_ == Mode::filming;
    batch_brings_edits_ = std::exchange(is_stale_, false);
    request_ = {.size = size,
                .is_draft = !batch_is_for_film_ && (batch_brings_edits_ || target_ != step_),
                .stop = stop_.get_token(),
                .allows_stages = !batch_is_for_film_,
                .is_for_window = true};
    batch_watch_.restart();
    batch_bytes_ = timeline_->simulation().frame_bytes(present_, request_);
    const Stopwatch sharing;
    const std::shared_ptr<Device>& device = timeline_->device();
    if (!back_ || !back_->suits(*device, batch_bytes_)) {
        back_.reset();
        back_ = SharedBuffer::create_best(device, batch_bytes_, sharing_);
    }
    device_ = device->info();
    bytes_before_ = device->bytes_read_back();
    loan_.emplace(*back_);
    costs_.sharing += sharing.seconds();
    task_ = Task::batch;
    batch_has_goal_ = goal_.has_value();
    worker_.start([this, rewinds, scene = scene_, target = target_, request = request_, goal = goal_] {
        const Stopwatch watch;
        painted_.reset();
        if (rewinds) timeline_->go_to(scene, 0);
        has_met_goal_ = goal.has_value() && timeline_->go_until(scene, goal, batch_seconds);
        if (!goal.has_value()) timeline_->go_to(scene, target, batch_seconds);
        painted_ = timeline_->simulation().paint(scene.at(timeline_->step()), timeline_->step(), request,
                                                 loan_->buffer());
        loan_->deliver(painted_ ? batch_bytes_ : 0);
        work_seconds_ = watch.seconds();
    });
}

void Player::measure_rate(std::uint64_t steps) {
    rate_steps_ += steps;
    const double seconds = rate_watch_.seconds();
    if (seconds < 0.5 && steps_per_second_ != 0) return;
    steps_per_second_ = static_cast<double>(std::exchange(rate_steps_, 0)) / seconds;
    rate_watch_.restart();
}

const Canvas& Player::draw(Size size) {
    if (!canvas_ || canvas_->size() != size) {
        canvas_.emplace(size);
        canvas_is_stale_ = true;
    }
    frame_is_new_ = false;
    if (std::exchange(canvas_is_stale_, false)) {
        const Stopwatch watch;
        canvas_->bind();
        view_->draw(draw_context(size), front_->name());
        front_->note_drawn();
        costs_.drawing += watch.seconds();
    }
    return *canvas_;
}

Canvas Player::take_canvas(Size size) {
    draw(size);
    return *std::exchange(canvas_, std::nullopt);
}

void Player::apply(const Edit& edit) {
    const Parameter::Effect effect = present_.parameter(edit.key).effect;
    Scene edited = present_;
    edited.set(edit.key, edit.value);
    if (effect == Parameter::Effect::live)
        (void)edited.require(edit.key);  // a journal cannot take a value away
    if (!edited.keyframes().tracks().empty()) edited = edited.at(step_);
    if (edited.schema().check != nullptr) edited.schema().check(edited);
    present_ = std::move(edited);
    canvas_is_stale_ = true;
    if (effect == Parameter::Effect::live) {
        pending_.emplace_back(Edit{edit.key, present_.find(edit.key)}, revised_step_);
    } else {
        scene_.set(edit.key, edit.value);
    }
    if (effect == Parameter::Effect::draw) return;
    is_stale_ = true;
    has_failed_ = false;
    cancel_stale_work();
}

void Player::revise_at(std::uint64_t step) {
    const bool was_playing = is_playing_;
    go_to(step);
    is_playing_ = was_playing;
    revised_step_ = step;
}

void Player::play() {
    go_to(target_);
    is_playing_ = true;
}

void Player::play_until(std::any goal) {
    pause();
    goal_ = std::move(goal);
    is_playing_ = true;
    has_failed_ = false;
}

void Player::pause() {
    goal_.reset();
    batch_has_goal_ = false;
    is_playing_ = false;
    stops_short_ = is_busy();
    if (!is_busy()) target_ = step_;
}

void Player::go_to(std::uint64_t step) {
    target_ = std::min(step, static_cast<std::uint64_t>(max_integer));
    is_playing_ = stops_short_ = has_failed_ = batch_has_goal_ = false;
    goal_.reset();
    steps_per_second_ = 0;
    rate_steps_ = 0;
    rate_watch_.restart();
    cancel_stale_work();
}

void Player::rewind() {
    go_to(0);
    wants_rewind_ = is_stale_ = true;
    batch_is_for_film_ = frame_is_for_film_ = false;
}

}  // namespace triptych
