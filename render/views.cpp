#include "render/views.hpp"

#include <map>

#include "render/asteroids/view.hpp"
#include "render/circuit/view.hpp"
#include "render/fractal/view.hpp"

namespace triptych {

std::unique_ptr<View> make_view(const Schema& schema) {
    static const std::map<std::string_view, std::unique_ptr<View> (*)()> makers{
        {"asteroids", asteroids::make_view},
        {"fractal", fractal::make_view},
        {"circuit", circuit::make_view}};
    return makers.at(schema.kind)();
}

}  // namespace triptych
