#include "app/commands/command_line.hpp"
#include "compute/device/catalog.hpp"

int main(int argc, char** argv) {
    triptych::prepare_drivers(0);
    return triptych::run_command_line({argv + 1, argv + argc});
}
