// The wanted paths as a tree, and the steps through an object from one value to the next.
//
// A node is named by the offset of its cell in a record's row of cells, 8 bytes each. The root is 0, a node's
// descendants follow it, and `unwanted`, one past the last, stands for every value outside the tree.
//   node  [ bytes of its descendants' cells | one more than its greatest wanted index ]                      u32 each
//   edge  [ parent + 1 | the key's length, or an index with its bits flipped | the key's address | child ]   u32 each
//
// A step is the text between two values of an object, such as `, "label": `, or that opens or closes it. Each key has a
// slot, which keeps the step that followed its value last time. If the same bytes follow again, they need no reading.
//   step  [ context | length | the node it leads to, or CLOSED | the slot after that | up to 48 bytes ]      u32 each
// Its context is the object's node, plus OPENING or WITHIN.

import { CLOSE_OBJECT, COLON, COMMA, skipSpaces, skipString, skipText } from './json-tokens';
import { BACKSLASH, QUOTE } from './blocks';
import { mix } from './texts';

export const OPENING: u32 = 1,
  WITHIN: u32 = 2,
  CLOSED: u32 = 1;
/** The room for steps matches src/engine/wasm/scan/json.ts. */
export const STEP_BYTES: u32 = 64,
  SLOT_MASK: u32 = (1 << 18) - STEP_BYTES;
const STEP_TEXT: usize = STEP_BYTES - 16;

export let nodes: usize, steps: usize, unwanted: u32;
let edges: usize, edgeMask: u32, spareKey: usize;

/** Starts a tree with no edges. `edgeBytes` is a power of two, and `spareKeyAt` has room for any key. */
export function prepareJsonPaths(
  nodesAt: usize,
  nodeCount: u32,
  edgesAt: usize,
  edgeBytes: u32,
  stepsAt: usize,
  spareKeyAt: usize,
): void {
  nodes = nodesAt;
  unwanted = nodeCount << 3;
  edges = edgesAt;
  edgeMask = edgeBytes - 16;
  steps = stepsAt;
  spareKey = spareKeyAt;
  memory.fill(nodes, 0, unwanted + 8);
  memory.fill(edges, 0, edgeBytes);
  memory.fill(steps, 0, SLOT_MASK + STEP_BYTES);
}

function hashOf(parent: u32, key: usize, tag: i32): u32 {
  let hash = mix(parent, u64(tag) << 24);
  for (let left = tag; left > 0; left -= 8, key += 8) hash = mix(hash, load<u64>(key) << u64(64 - 8 * min(left, 8)));
  return u32(mix(hash, 0) >> 32);
}

/** The edge, or the free place for it. */
function edgeOf(parent: u32, key: usize, tag: i32, hash: u32): usize {
  while (true) {
    const edge = edges + (hash & edgeMask);
    if (!load<u32>(edge)) return edge;
    const isAlike = load<u32>(edge) == parent + 1 && load<i32>(edge, 4) == tag;
    if (isAlike && (tag < 0 || skipText(key, load<u32>(edge, 8), tag))) return edge;
    hash += 16;
  }
}

export function addJsonEdge(parent: u32, key: usize, tag: i32, child: u32): void {
  const edge = edgeOf(parent, key, tag, hashOf(parent, key, tag));
  store<u32>(edge, parent + 1);
  store<i32>(edge, tag, 4);
  store<u32>(edge, key, 8);
  store<u32>(edge, child, 12);
}

function childOf(parent: u32, key: usize, tag: i32, hash: u32): u32 {
  const edge = edgeOf(parent, key, tag, hash);
  return load<u32>(edge) ? load<u32>(edge, 12) : unwanted;
}

export function itemOf(parent: u32, index: i32): u32 {
  return childOf(parent, 0, ~index, hashOf(parent, 0, ~index));
}

function hexAt(at: usize): u32 {
  let value: u32 = 0;
  for (const end = at + 4; at < end; at++) value = 16 * value + (load<u8>(at) & 15) + 9 * (load<u8>(at) >> 6);
  return value;
}

/** Returns where the next goes. */
function writeUtf8(to: usize, point: u32): usize {
  const tail = u32(point >= 0x80) + u32(point >= 0x800) + u32(point >= 0x10000);
  for (let at = to + tail; at > to; at--, point >>= 6) store<u8>(at, 0x80 | (point & 63));
  store<u8>(to, tail ? (0xff80 >> tail) | point : point);
  return to + tail + 1;
}

/** Writes a valid key to `spareKey` without its escapes, and returns its length there. */
function unescapeKey(at: usize, end: usize): i32 {
  let to = spareKey;
  while (at < end) {
    let byte = <u32>load<u8>(at++);
    if (byte == BACKSLASH) {
      byte = load<u8>(at++);
      if (byte == 117) {
        let point = hexAt(at);
        at += 4;
        if (point >> 10 == 0x36 && load<u16>(at) == 0x755c && hexAt(at + 2) >> 10 == 0x37) {
          point = 0x10000 + ((point & 1023) << 10) + (hexAt(at + 2) & 1023);
          at += 6;
        }
        to = writeUtf8(to, point);
        continue;
      }
      // b, t, n, f and r
      byte = byte == 98 ? 8 : byte == 116 ? 9 : byte == 110 ? 10 : byte == 102 ? 12 : byte == 114 ? 13 : byte;
    }
    store<u8>(to++, byte);
  }
  return i32(to - spareKey);
}

// @ts-ignore: decorator
@inline
function hasEscape(at: usize, end: usize): bool {
  for (; at < end; at += 16) {
    const marks = i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(BACKSLASH)));
    if (marks) return at + <usize>ctz(marks) < end;
  }
  return false;
}

/** Reads a step that was not foreseen into the slot `step`, and returns where it ends, or 0 if it is not valid. */
export function readStep(start: usize, step: usize, context: u32, depth: u32): usize {
  const parent = context & ~7;
  let at = skipSpaces(start + (context & OPENING)),
    node = CLOSED,
    hash: u32 = 0;
  if (load<u8>(at) == CLOSE_OBJECT) at++;
  else {
    if (context & WITHIN) {
      if (load<u8>(at) != COMMA) return 0;
      at = skipSpaces(at + 1);
    }
    let key = at + 1;
    at = load<u8>(at) == QUOTE ? skipString(at) : 0;
    if (!at) return 0;
    let length = i32(at - 1 - key);
    if (parent != unwanted && hasEscape(key, at)) {
      length = unescapeKey(key, at - 1);
      key = spareKey;
    }
    hash = hashOf(parent, key, length);
    node = parent == unwanted ? unwanted : childOf(parent, key, length, hash);
    at = skipSpaces(at);
    if (load<u8>(at) != COLON) return 0;
    at = skipSpaces(at + 1);
  }
  store<u32>(step, at - start <= STEP_TEXT ? context : 0);
  store<u32>(step, at - start, 4);
  store<u32>(step, node, 8);
  store<u32>(step, (hash + depth * STEP_BYTES) & SLOT_MASK, 12);
  for (let done: usize = 0; done < STEP_TEXT; done += 16) v128.store(step + done, v128.load(start + done), 16);
  return at;
}
