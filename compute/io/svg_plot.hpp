#pragma once

#include <string>
#include <vector>

namespace triptych {

/// Shares, from 0 to 1, against some quantity.
struct Plot {
    struct Point {
        double x = 0;
        double y = 0;
        double low = 0;  ///< the interval around y
        double high = 0;
    };
    struct Series {
        std::string name;
        std::vector<Point> points;  ///< by rising x
    };

    std::string title;
    std::string x_label;
    std::string y_label;
    bool is_staircase = false;  ///< else marks with error bars
    bool is_log_x = false;      ///< an x of 0 gets a place of its own, left of the rest
    bool is_log_y = false;
    std::vector<Series> series{};
};

std::string svg_text(const Plot& plot);

}  // namespace triptych
