import type { Instruction } from "./protocol";

const types: Record<string, string> = { i: "int", l: "long", f: "float", d: "double", a: "reference", b: "byte", c: "char", s: "short" };
const comparisons: Record<string, string> = { eq: "equal to", ne: "not equal to", lt: "less than", ge: "at least", gt: "greater than", le: "at most" };
const results: Record<string, string> = {
  add: "their sum", sub: "the lower minus the top one", mul: "their product", div: "the lower divided by the top one", rem: "the remainder of the lower divided by the top one",
  and: "their bitwise and", or: "their bitwise or", xor: "their exclusive or",
};
const shifts: Record<string, string> = { shl: "left", shr: "right, keeping its sign", ushr: "right, filling with zeros" };

/** Each sentence may use the pattern's groups, as {1}, or looked up in a table above, as {type 1}. */
const sentences: [RegExp, string][] = [
  [/^nop$/, "Does nothing."],
  [/^aconst_null$/, "Pushes null."],
  [/^iconst_m1$/, "Pushes the int −1."],
  [/^(.)const_(\d)$/, "Pushes the {type 1} {2}."],
  [/^[bs]ipush$/, "Pushes an int that is written in the instruction itself."],
  [/^ldc/, "Pushes a constant from the class's constant pool."],
  [/^(.)aload$/, "Pops an index and an array, checks both, and pushes that {type 1} element."],
  [/^(.)astore$/, "Pops a value, an index and an array, checks them, and stores the {type 1} there."],
  [/^(.)load/, "Copies the {type 1} in local slot {local} onto the stack."],
  [/^(.)store/, "Pops the {type 1} on top into local slot {local}."],
  [/^iinc$/, "Adds a constant to the int in local slot {local}, without using the stack."],
  [/^pop2?$/, "Discards the top of the stack."],
  [/^dup2?$/, "Copies the top of the stack, since the next instruction to use it will consume it."],
  [/^dup2?_x/, "Copies the top of the stack and tucks the copy further down."],
  [/^swap$/, "Exchanges the top two values."],
  [/^(.)(add|sub|mul|div|rem|and|or|xor)$/, "Pops two {type 1}s and pushes {result 2}."],
  [/^(.)neg$/, "Negates the {type 1} on top."],
  [/^(.)(u?sh[lr])$/, "Pops a distance, and shifts the {type 1} below it {shift 2}."],
  [/^(.)2(.)$/, "Converts the {type 1} on top to {type 2}."],
  [/^(.)cmp[lg]?$/, "Pops two {type 1}s and pushes −1, 0 or 1 as the lower is less than, equal to or greater than the top one."],
  [/^if(..)$/, "Pops an int, and jumps to {target} if it is {comparison 1} zero. A boolean is 0 or 1."],
  [/^if_(.)cmp(..)$/, "Pops two {type 1}s, and jumps to {target} if the lower is {comparison 2} the top one."],
  [/^ifnull$/, "Pops a reference, and jumps to {target} if it is null."],
  [/^ifnonnull$/, "Pops a reference, and jumps to {target} unless it is null."],
  [/^goto/, "Jumps to {target}."],
  [/^jsr/, "Pushes a return address and jumps to the subroutine at {target}."],
  [/^ret$/, "Returns from a subroutine."],
  [/switch$/, "Pops an int and jumps to the case for it."],
  [/^return$/, "Discards this frame, and returns to the caller."],
  [/^(.)return$/, "Discards this frame, and pushes the {type 1} on top onto the caller's stack."],
  [/^getstatic$/, "Pushes a static field. Its class is initialised first, if it has not been."],
  [/^putstatic$/, "Pops a value into a static field. Its class is initialised first, if it has not been."],
  [/^getfield$/, "Pops an object and pushes one of its fields."],
  [/^putfield$/, "Pops a value and an object, and stores the value in a field of the object."],
  [/^invoke(virtual|interface)$/, "Pops the arguments and the receiver, whose class chooses the method. They become the first local slots of a new frame."],
  [/^invokespecial$/, "Calls exactly this constructor or method. The receiver and the arguments become the first local slots of a new frame."],
  [/^invokestatic$/, "Calls a static method. The arguments become the first local slots of a new frame."],
  [/^invokedynamic$/, "Calls code that a bootstrap method chose when this first ran, as for a lambda or a string concatenation."],
  [/^new$/, "Allocates an object with every field zero, and pushes it. A constructor has yet to run."],
  [/^a?newarray$/, "Pops a length and pushes a new array of zeros."],
  [/^multianewarray$/, "Pops a length for each dimension and pushes a new array of arrays."],
  [/^arraylength$/, "Pops an array and pushes its length."],
  [/^athrow$/, "Pops a throwable, and discards frames until one has a handler for it."],
  [/^checkcast$/, "Throws unless the reference on top is null or of this type. It stays on the stack."],
  [/^instanceof$/, "Pops a reference and pushes 1 if it is of this type, or else 0."],
  [/^monitorenter$/, "Pops an object and takes its lock, waiting if another thread has it."],
  [/^monitorexit$/, "Pops an object and releases its lock."],
];

/** Says in words what an instruction does. */
export function describe({ mnemonic, local, target }: Instruction): string {
  const tables: Record<string, Record<string, string>> = { type: types, comparison: comparisons, result: results, shift: shifts };
  for (const [pattern, sentence] of sentences) {
    const groups = pattern.exec(mnemonic.replace("wide ", ""));
    if (!groups) continue;
    return sentence.replace("{local}", String(local)).replace("{target}", String(target))
      .replace(/\{(?:(\w+) )?(\d)\}/g, (_, table: string | undefined, index: string) => {
        const group = groups[Number(index)] ?? "";
        return table === undefined ? group : (tables[table]?.[group] ?? group);
      });
  }
  return "";
}
