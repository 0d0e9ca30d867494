#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "compute/device/catalog.hpp"

namespace triptych::test {

/// Those that TRIPTYCH_TEST_DEVICES lists, with commas between them, or else all that are available.
/// `gl` is among them only `for_formulas`.
std::vector<std::string> device_ids(bool for_formulas = false);

/// How many random cases a test on a device takes: `usual`, or TRIPTYCH_TEST_SEEDS for a slow simulator or a
/// long hunt.
std::uint64_t seeds(std::uint64_t usual);

/// `opencl:0` becomes `opencl0`.
std::string name_of_device(const testing::TestParamInfo<std::string>& info);

/// A fixture whose tests run once on each device. Instantiate it with ON_EVERY_DEVICE.
class DeviceTest : public testing::TestWithParam<std::string> {
protected:
    std::shared_ptr<Device> device_ = open_device(GetParam());
};

/// A DeviceTest that is skipped on devices without double precision.
class DoubleDeviceTest : public DeviceTest {
protected:
    void SetUp() override {
        if (!device_->info().has_doubles) GTEST_SKIP() << "the device has no double precision";
    }
};

}  // namespace triptych::test

#define ON_EVERY_DEVICE(fixture)                                                                      \
    INSTANTIATE_TEST_SUITE_P(EveryDevice, fixture, testing::ValuesIn(::triptych::test::device_ids()), \
                             ::triptych::test::name_of_device)

#define ON_EVERY_FORMULA_DEVICE(fixture)                                                                  \
    INSTANTIATE_TEST_SUITE_P(EveryDevice, fixture, testing::ValuesIn(::triptych::test::device_ids(true)), \
                             ::triptych::test::name_of_device)
