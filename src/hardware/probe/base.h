// The built-in device that a card's file starts from.
#pragma once

#include "device/device.h"
#include "hardware/probe/readings.h"

namespace wavegrind::hardware::probe {

/// The one with the nearest instruction set, and then the nearest number of compute units. Throws InputError
/// if the card's driver gives no clue.
device::Device nearest_device(const Card& card);

/// As `base` counts them.
u32 compute_units_of(const Card& card, const device::Device& base);

/// Whether `base` describes this very model of card.
bool is_same_model(const Card& card, const device::Device& base);

}  // namespace wavegrind::hardware::probe
