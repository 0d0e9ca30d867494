#pragma once

#include "compute/common/stopwatch.hpp"
#include "compute/common/worker.hpp"
#include "compute/run/timeline.hpp"
#include "render/canvas.hpp"
#include "render/shared_buffer.hpp"
#include "render/view.hpp"

namespace triptych {

/// Runs one scene for a frame loop. Loading, stepping and painting happen on a worker, in batches that each
/// end by filling one of two shared buffers, while the other is drawn. No call waits for a batch. Use it on
/// OpenGL's thread.
class Player {
public:
    enum class Mode : std::uint8_t {
        live,     ///< drafts first, and as many steps as there is time for
        filming,  ///< every frame is complete, and at the step that was asked for
        lending,  ///< it comes to a halt, so that another can use its timeline
    };

    /// In seconds, since they were last taken.
    struct Costs {
        double compute = 0;  ///< of the worker
        double sharing = 0;  ///< of handing buffers between the device and OpenGL
        double drawing = 0;  ///< of the calls to OpenGL
    };

    /// Starts to load. `sharing` is the first way of sharing to try. `on_progress` is called, on another
    /// thread, when `update` has something to do.
    Player(const Scene& scene, std::shared_ptr<Device> device, SharingPath sharing,
           std::function<void()> on_progress);
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;
    ~Player() { abandon(); }

    /// Cuts the running batch short where it can. Once not `is_working`, destroying the player does not wait.
    void abandon() {
        stop_.request_stop();
        if (task_ == Task::batch) timeline_->simulation().abandon();
    }
    [[nodiscard]] bool is_working() const { return !worker_.is_done(); }

    /// Once a frame: takes in a finished batch and starts the next. Returns whether there is a new frame.
    /// Throws what the batch threw, and pauses; the last frame and the state stay.
    bool update(Size size);
    /// The newest frame, drawn with the present parameters. Only if `has_frame`.
    const Canvas& draw(Size size);
    /// The same, to keep.
    Canvas take_canvas(Size size);

    void set_mode(Mode mode);
    /// Null until a lending player has halted.
    [[nodiscard]] Timeline* lent_timeline() const;
    /// While filming: whether `draw` would now give a frame for the film, and not the one that it gave last.
    [[nodiscard]] bool has_film_frame() const;
    /// Whether the frame is complete, and has every edit in it.
    [[nodiscard]] bool is_up_to_date() const;
    Costs take_costs() { return std::exchange(costs_, {}); }

    [[nodiscard]] bool has_frame() const { return front_ != nullptr; }
    [[nodiscard]] bool is_busy() const { return task_ != Task::none; }
    /// Nothing more will happen without a request.
    [[nodiscard]] bool is_at_rest() const;
    [[nodiscard]] DrawContext draw_context(Size size) const { return {frame_, present_, size}; }
    [[nodiscard]] std::uint64_t shown_step() const { return frame_.step; }
    [[nodiscard]] const View& view() const { return *view_; }
    [[nodiscard]] const SharedBuffer& buffer() const { return *front_; }
    [[nodiscard]] double steps_per_second() const {
        return (is_playing_ || is_seeking()) && !destination() ? steps_per_second_ : 0;
    }
    /// In the last batch, from the device to the host.
    [[nodiscard]] std::uint64_t bytes_read_back() const { return bytes_read_back_; }
    /// Only if `has_frame`.
    [[nodiscard]] std::vector<std::string> warnings() const { return timeline_->warnings(); }
    /// Why it will go no further, if that is so.
    [[nodiscard]] const std::string& limit_note() const { return limit_note_; }

    /// The run so far, with its journal.
    [[nodiscard]] const Scene& scene() const { return scene_; }
    /// The parameters as the user last set them.
    [[nodiscard]] const Scene& present() const { return present_; }
    /// For any parameter that needs no restart. Throws InputError for a bad value.
    void apply(const Edit& edit);
    /// Goes to the step. The live edits that follow at once enter the journal there, in place of all later
    /// ones.
    void revise_at(std::uint64_t step);

    [[nodiscard]] bool is_playing() const { return is_playing_; }
    [[nodiscard]] bool is_seeking() const { return !is_playing_ && target_ != step_; }
    [[nodiscard]] std::uint64_t target() const { return target_; }
    void play();
    /// At full speed, and then pauses. The goal is for `Simulation::steps_until`.
    void play_until(std::any goal);
    [[nodiscard]] bool has_goal() const { return goal_.has_value(); }
    void pause();
    void go_to(std::uint64_t step);
    /// Back to step 0, with the present parameters.
    void rewind();
    /// A stranded player goes on with what it was doing, and replays the steps whose state was lost.
    void move_to(std::shared_ptr<Device> device);
    /// The id of the device that it is on its way to, until that has given a frame.
    [[nodiscard]] std::optional<std::string> destination() const;
    /// Its device failed, and it has not yet arrived on another.
    [[nodiscard]] bool is_stranded() const { return interrupted_.has_value(); }
    /// The device that it last tried to work on.
    [[nodiscard]] const DeviceInfo& device() const { return device_; }

private:
    enum class Task : std::uint8_t { none, loading, moving, batch };

    struct Intent {
        std::uint64_t target;
        bool is_playing;
    };

    void cancel_stale_work();
    void give_up();
    bool collect();
    void start_batch(Size size);
    void choose_target(Size size);
    void measure_rate(std::uint64_t steps);
    [[nodiscard]] bool has_work() const;

    Scene scene_;
    Scene present_;
    /// Live edits, which enter the journal between two batches: at their own step, or else at the one
    /// reached.
    std::vector<std::pair<Edit, std::optional<std::uint64_t>>> pending_;
    std::optional<std::uint64_t> revised_step_;
    bool wants_rewind_ = false;
    Mode mode_ = Mode::live;
    bool batch_is_for_film_ = false;
    bool frame_is_for_film_ = false;
    bool frame_is_new_ = false;  // it has not been drawn
    bool batch_brings_edits_ = false;
    bool is_playing_ = false;
    bool is_stale_ = true;      // the frame is older than the parameters
    bool has_failed_ = false;   // so nothing is tried again unasked
    bool stops_short_ = false;  // wherever the running batch ends is the target
    std::uint64_t step_ = 0;
    std::uint64_t target_ = 0;
    std::any goal_;
    bool batch_has_goal_ = false;  // and the user still wants it
    SharingPath sharing_;
    std::string limit_note_;
    DeviceInfo device_;
    std::shared_ptr<Device> next_device_;
    std::optional<Intent> interrupted_;

    std::unique_ptr<Timeline> timeline_;  // the worker's, while it has a task
    std::optional<Frame> painted_;        // likewise
    double work_seconds_ = 0;             // likewise
    bool has_met_goal_ = false;           // likewise
    Task task_ = Task::loading;
    PaintRequest request_;
    std::size_t batch_bytes_ = 0;
    std::stop_source stop_;
    Stopwatch batch_watch_;

    Frame frame_;
    std::unique_ptr<View> view_;
    std::optional<Canvas> canvas_;
    bool canvas_is_stale_ = true;
    std::unique_ptr<SharedBuffer> front_;
    std::unique_ptr<SharedBuffer> back_;
    std::optional<SharedBuffer::Loan> loan_;

    Stopwatch rate_watch_;
    Costs costs_;
    std::uint64_t rate_steps_ = 0;
    double steps_per_second_ = 0;
    std::uint64_t bytes_before_ = 0;
    std::uint64_t bytes_read_back_ = 0;

    Worker worker_;  // last, so that it ends before what it uses
};

}  // namespace triptych
