// How a long call talks to whoever started it: the command line, the window or a test.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace triptych {

/// Receives a long call's progress and warnings, and tells it when to stop. This base class drops all reports
/// and never asks to stop.
class RunContext {
public:
    RunContext() = default;
    RunContext(const RunContext&) = delete;
    RunContext& operator=(const RunContext&) = delete;
    virtual ~RunContext() = default;

    /// An instance of the base class, which any thread may use.
    static RunContext& silent() {
        static RunContext context;
        return context;
    }

    /// The call asks this between slices of its work. If the answer is yes, it saves what it can and throws
    /// Stopped.
    [[nodiscard]] virtual bool stop_requested() { return false; }
    /// Reports that `fraction`, from 0 to 1, of a stage such as "stepping" is done.
    virtual void progress(std::string_view /*stage*/, double /*fraction*/) {}
    virtual void warn(const std::string& /*message*/) {}

    /// Announces that the call now has work worth saving, so that a request to stop should go to
    /// `stop_requested` and not end the process.
    virtual void expect_unsaved_work() {}
    /// Is called by BlockingWork, with an empty function once the work is over.
    virtual void set_rescue(const std::function<void()>& /*rescue*/) {}
};

/// While this lives, the call is in work that cannot be interrupted, such as a kernel or a driver's compiler.
/// A context that will not wait for that may call `rescue` on another thread, and then end the process.
class BlockingWork {
public:
    /// `rescue` saves what it can without the device, and throws Stopped.
    BlockingWork(RunContext& context, const std::function<void()>& rescue) : context_(context) {
        context_.set_rescue(rescue);
    }
    BlockingWork(const BlockingWork&) = delete;
    BlockingWork& operator=(const BlockingWork&) = delete;
    ~BlockingWork() { context_.set_rescue({}); }

private:
    RunContext& context_;
};

}  // namespace triptych
