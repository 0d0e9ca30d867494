// The cpu engine's passes of the soft contacts.
#pragma once

#include "compute/asteroids/engine/cpu/cpu_buffers.hpp"
#include "compute/asteroids/engine/cpu/soft_passes.hpp"
#include "compute/asteroids/engine/soft/soft_method.hpp"

namespace triptych::asteroids {

class CpuSoft final : public SoftStages {
public:
    /// The arguments are the engine's own, and must outlive this.
    CpuSoft(CpuBuffers& tables, const Setup& setup) : tables_(tables), setup_(setup) {}

    Triple typical_velocity() override;
    SoftCounters list(const SoftSetup& soft) override;
    void run_pass(const SoftSetup& soft, u32 pass, bool logs) override;
    SoftCounters close(const SoftSetup& soft, std::vector<Event>* log) override;
    std::vector<OwnedContact> read_histories() override;
    void write_histories(const std::vector<SoftContact>& kept,
                         const std::vector<ContactRange>& ranges) override;

private:
    /// Calls `visit` with each SoftPart and its SoftBuffers, on all threads.
    template <typename Visit>
    void for_each_part(const SoftSetup& soft, Visit visit);
    void note_demands(const Demands& demands);

    CpuBuffers& tables_;
    const Setup& setup_;
    SoftPasses passes_ = best_soft_passes();
    GrainLinks* links_ = nullptr;
    std::vector<GrainLinks>
        own_links_;  // for few bodies, whose gravity needs the engine's scratch memory meanwhile
    Grain* grains_ = nullptr;
    std::vector<SoftPart> parts_;
    std::unique_ptr<SoftContact[]> kept_;  // not initialised, so that only the pages in use take memory
    std::size_t room_to_keep_ = 0;
    std::vector<ContactRange> ranges_;
    SoftCounters counters_ = SoftCounters(SOFT_COUNTERS);
    std::vector<Event> events_;
};

}  // namespace triptych::asteroids
