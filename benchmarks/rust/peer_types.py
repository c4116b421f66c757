"""Writes the peer's types: the same structs as ours, with serde's derive and none of our runtime."""

from collections.abc import Iterator
from pathlib import Path

from agent_events.catalog import FAMILIES
from agent_events.contract.model import Contract, Object, Tagged
from agent_events.contract.modelling import contract_of
from agent_events_codegen.rust.declarations import Declaration, Types
from agent_events_codegen.rust.spelling import string

_PRELUDE = """mod rt {
    pub type Text = String;
    pub type Integer = i64;
    pub type Number = f64;
    pub type Json = serde_json::Value;
    pub type Map<T> = std::collections::BTreeMap<String, T>;
}"""


def module(contract: Contract) -> Iterator[str]:
    types = Types(contract)
    yield f"pub mod {contract.family.name} {{ use super::rt;"
    for each in types.declarations():
        yield "#[derive(serde::Deserialize)]"
        yield from declaration(each)
    yield "pub const DECODERS: &[crate::Decoder] = &["
    yield from (
        f"crate::decoder::<{kind.name}>({string(kind.type)}, {string(kind.name)}),"
        for kind in contract.events
    )
    yield "]; }"


def declaration(it: Declaration) -> Iterator[str]:
    if isinstance(it.node, Object):
        yield f"pub struct {it.name} {{"
        for field, member in zip(it.node.fields, it.members, strict=True):
            type = member.type if member.is_required else f"Option<{member.type}>"
            yield f"#[serde(rename = {string(field.key)})] {member.name}: {type}," if member.type else ""
    elif isinstance(it.node, Tagged):
        yield f"#[serde(tag = {string(it.node.key)})] pub enum {it.name} {{"
        for member in it.members:
            tags = [
                tag for tag, branch in it.node.variants.items() if branch is it.node.branches[member.place]
            ]
            yield from (f"#[serde(alias = {string(tag)})]" for tag in tags)
            yield f"{member.name}({member.type}),"
    elif it.form == "strings":
        yield f"pub enum {it.name} {{"
        yield from (f"#[serde(rename = {member.fixed})] {member.name}," for member in it.members)
    else:
        yield f"#[serde(untagged)] pub enum {it.name} {{"
        yield from (f"{member.name}({member.type or 'rt::Json'})," for member in it.members)
    yield "}"


if __name__ == "__main__":
    families = (FAMILIES[path.name.partition(".")[0]] for path in Path("events").glob("*.schema.json"))
    lines = [_PRELUDE, *(line for family in families for line in module(contract_of(family)))]
    Path("src/peer_types.rs").write_text("\n".join(lines), "utf-8")
