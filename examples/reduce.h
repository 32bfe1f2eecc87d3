#pragma once

// The largest group that sum_groups can be launched in.
#ifndef TILE
#define TILE 256
#endif
