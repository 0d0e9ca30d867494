#include "app/export/photographer.hpp"

namespace triptych {

Photographer::Photographer(Timeline& timeline, Scene scene, Size size, SharingPath sharing)
    : timeline_(timeline),
      scene_(std::move(scene)),
      sharing_(sharing),
      canvas_(size),
      view_(scene_.world().make_view()) {}

Image Photographer::take(std::uint64_t step, const std::optional<PaintRequest::Film>& film) {
    const PaintRequest request{.size = canvas_.size(), .film = film};
    const Scene present = scene_.at(step);
    Simulation& simulation = timeline_.simulation();
    simulation.limit(present, request.size).require(step);
    timeline_.go_to(scene_, step);

    const std::size_t bytes = simulation.frame_bytes(present, request);
    const std::shared_ptr<Device>& device = timeline_.device();
    if (!buffer_ || !buffer_->suits(*device, bytes))
        buffer_ = SharedBuffer::create_best(device, bytes, sharing_);
    SharedBuffer::Loan loan(*buffer_);
    const std::optional<Frame> frame = simulation.paint(present, step, request, loan.buffer());
    loan.finish(bytes);
    if (!frame) throw std::logic_error("painting stopped, though nobody asked it to");

    view_->take(*frame, buffer_->name());
    canvas_.bind();
    view_->draw({*frame, present, request.size}, buffer_->name());
    buffer_->note_drawn();
    return canvas_.read();
}

}  // namespace triptych
