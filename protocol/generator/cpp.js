// Writes coppice.proto as plain C++ structs, and the table of field numbers by which wire.hpp reads and writes them.
// nanopb's own structs would need a fixed size or a callback for each string and list, and would expose its headers.
import { ScalarType } from "@bufbuild/protobuf";
import { commentLines, pascalCase, runPlugin } from "./plugin.js";

/** @import { DescEnum, DescField, DescFile, DescMessage, DescOneof } from "@bufbuild/protobuf" */
/** @import { Described } from "./plugin.js" */

const HEAD = ["// Generated from coppice.proto. Do not edit.", "// clang-format off", "#pragma once", ""];
const SCALARS = new Map([
  [ScalarType.BOOL, "bool"],
  [ScalarType.UINT32, "std::uint32_t"],
  [ScalarType.FIXED32, "std::uint32_t"],
  [ScalarType.UINT64, "std::uint64_t"],
  [ScalarType.FLOAT, "float"],
  [ScalarType.DOUBLE, "double"],
  [ScalarType.STRING, "std::string"],
  [ScalarType.BYTES, "std::string"],
]);

/** @param {Described} described @param {string} indent */
function comment(described, indent) {
  return commentLines(described).map((line) => `${indent}///${line}`);
}

/** @param {DescField} field */
function typeOf(field) {
  const one = (field.message ?? field.enum)?.name ?? (field.scalar && SCALARS.get(field.scalar));
  if (!one || field.fieldKind === "map") throw new Error(`${field} has a type that the C++ client cannot read`);
  if (field.fieldKind === "list") return `std::vector<${one}>`;
  return field.message || field.oneof || field.proto.proto3Optional ? `std::optional<${one}>` : one;
}

/** Names are in Pascal case, since Windows defines macros such as IGNORE. @param {DescEnum} described */
function enumeration(described) {
  const values = described.values.flatMap((value) => [
    ...comment(value, "    "),
    `    ${pascalCase(value.localName)} = ${value.number},`,
  ]);
  return [...comment(described, ""), `enum class ${described.name} : std::uint32_t {`, ...values, "};", ""];
}

/**
 * Games initialize structs by position, so a new field must come last, even one that is declared inside a oneof.
 * @param {DescMessage} message
 */
function byNumber(message) {
  return message.fields.toSorted((a, b) => a.number - b.number);
}

/** @param {DescOneof} oneof @param {DescField} first */
function oneofComment(oneof, first) {
  const others = oneof.parent.fields.filter((field) => field.oneof !== oneof && field.number > first.number);
  const apart = others.length > 0 ? `, not counting ${others.map((field) => field.localName).join(", ")}` : "";
  return ["", `    // Set exactly one of the rest${apart}.`, ""];
}

/** @param {DescMessage} message */
function struct(message) {
  const fields = byNumber(message).flatMap((field) => [
    ...(field.oneof?.fields[0] === field ? oneofComment(field.oneof, field) : []),
    ...comment(field, "    "),
    `    ${typeOf(field)} ${field.localName}{};`,
  ]);
  return [...comment(message, ""), `struct ${message.name} {`, ...fields, "};", ""];
}

/** @param {DescMessage} message */
function table(message) {
  const fields = byNumber(message).map(
    (f) => `        visit(Field<${f.scalar === ScalarType.FIXED32}>{${f.number}}, message.${f.localName});`,
  );
  const head = "    template <class Message, class Visit> static void each(Message& message, Visit visit) {";
  return [`template <> struct Schema<proto::${message.name}> {`, head, ...fields, "    }", "};", ""];
}

/** Each message after those that it holds. @param {DescFile} file */
function ordered(file) {
  /** @type {Set<DescMessage>} */
  const done = new Set();
  /** @param {DescMessage} message */
  const add = (message) => {
    for (const field of message.fields) if (field.message) add(field.message);
    done.add(message);
  };
  file.messages.forEach(add);
  return [...done];
}

runPlugin("coppice-cpp", (files) => {
  const messages = files.flatMap(ordered);
  const structs = [
    ...["cstdint", "optional", "string", "vector"].map((header) => `#include <${header}>`),
    "\nnamespace coppice::proto {\n",
    ...files.flatMap((file) => file.enums.flatMap(enumeration)),
    ...messages.flatMap(struct),
  ];
  const tables = [
    '#include "coppice/proto.hpp"',
    "\nnamespace coppice::detail {\n",
    "template <bool IsFixed32> struct Field { std::uint32_t number; };\n",
    "template <class Message> struct Schema;\n",
    ...messages.flatMap(table),
  ];
  return {
    "include/coppice/proto.hpp": [...HEAD, ...structs, "}"],
    "src/codec/schema.hpp": [...HEAD, ...tables, "}"],
  };
});
