#include "app/cli/command_line.hpp"

int main(int argc, char** argv) {
    return triptych::run_command_line({argv + 1, argv + argc});
}
