// Operations across the lanes of one vector.

// @ts-ignore: decorator
@inline
export function orLanes(lanes: v128): u32 {
  const halves = (<u64>i64x2.extract_lane(lanes, 0)) | (<u64>i64x2.extract_lane(lanes, 1));
  return (<u32>halves) | (<u32>(halves >> 32));
}

// @ts-ignore: decorator
@inline
export function sumBytes(bytes: v128): u32 {
  const words = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(bytes));
  const halves = <u64>i64x2.extract_lane(words, 0) + <u64>i64x2.extract_lane(words, 1);
  return <u32>halves + <u32>(halves >> 32);
}

const LANE_0: u32 = 0x03020100,
  LANE_1: u32 = 0x07060504,
  LANE_2: u32 = 0x0b0a0908,
  LANE_3: u32 = 0x0f0e0d0c;
/** For each set of four lanes, the swizzle that moves those lanes to the front. */
const COMPACTIONS = memory.data<u32>(
  [
    0,
    0,
    0,
    0,
    LANE_0,
    0,
    0,
    0,
    LANE_1,
    0,
    0,
    0,
    LANE_0,
    LANE_1,
    0,
    0,
    LANE_2,
    0,
    0,
    0,
    LANE_0,
    LANE_2,
    0,
    0,
    LANE_1,
    LANE_2,
    0,
    0,
    LANE_0,
    LANE_1,
    LANE_2,
    0,
    LANE_3,
    0,
    0,
    0,
    LANE_0,
    LANE_3,
    0,
    0,
    LANE_1,
    LANE_3,
    0,
    0,
    LANE_0,
    LANE_1,
    LANE_3,
    0,
    LANE_2,
    LANE_3,
    0,
    0,
    LANE_0,
    LANE_2,
    LANE_3,
    0,
    LANE_1,
    LANE_2,
    LANE_3,
    0,
    LANE_0,
    LANE_1,
    LANE_2,
    LANE_3,
  ],
  16,
);

/** The lanes whose bits are set in `kept`, moved to the front. */
// @ts-ignore: decorator
@inline
export function compacted(lanes: v128, kept: i32): v128 {
  return i8x16.swizzle(lanes, v128.load((<usize>kept) << 4, COMPACTIONS));
}
