"""A typed event emitter, for any family."""

from __future__ import annotations

from collections.abc import Callable
from threading import RLock
from typing import Any, Self, TypeVar, overload

from ..catalog import FAMILIES
from ..contract.naming import FamilyLike, find_family
from ..runs.activities import Error
from ..runs.secrets import masked
from ..runs.tracker import Tracker
from ..runtime.display import printable, shorten, suggestion
from ..runtime.events import Event, UnknownEvent, UntypedEvent, family_of, loaded_families
from ..runtime.family import Family
from .dispatch import Listener, call_now, log, refuse_async

E = TypeVar("E", bound=Event)
Topic = type[Event] | str


class _Subscription:
    def __init__(self, topic: Topic, listener: Listener) -> None:
        self.topic = topic
        self.listener = listener
        self.call = listener

    def covers(self, event: Event) -> bool:
        if isinstance(self.topic, str):
            return event.type == self.topic and not isinstance(event, UnknownEvent)
        return isinstance(event, self.topic)


class AgentEventBus:
    """Calls listeners in the order of their registration, in the emitting thread.

    A topic is an event class, a type name, or "*" for everything. A name must belong to a built-in family, to
    one that has been imported, or to `family`.
    """

    def __init__(self, family: FamilyLike | None = None) -> None:
        self._families = () if family is None else (find_family(family),)
        self._lock = RLock()
        self._subscriptions: list[_Subscription] = []
        self._routes: dict[type[Event], tuple[Listener, ...]] = {}
        self._parents: tuple[tuple[AgentEventBus, str], ...] = ()

    @overload
    def on(self, topic: type[E], listener: Callable[[E], object]) -> Self: ...
    @overload
    def on(self, topic: str, listener: Callable[[Any], object]) -> Self: ...
    def on(self, topic: Topic, listener: Listener) -> Self:
        return self._add(_Subscription(self._checked(topic), listener))

    @overload
    def once(self, topic: type[E], listener: Callable[[E], object]) -> Self: ...
    @overload
    def once(self, topic: str, listener: Callable[[Any], object]) -> Self: ...
    def once(self, topic: Topic, listener: Listener) -> Self:
        subscription = _Subscription(self._checked(topic), listener)
        turns = [subscription.listener]

        def call_once(event: Event) -> object:
            with self._lock:  # another thread, or an emit inside this one, may have come first
                turn = turns.pop() if turns else None
                self._remove(lambda each: each is subscription)
            return turn(event) if turn else None

        call_once.__qualname__ = getattr(listener, "__qualname__", "a listener")
        subscription.call = call_once
        return self._add(subscription)

    def off(self, topic: Topic, listener: Listener) -> Self:
        """Removes the latest registration of `listener`, if there is one."""
        topic = self._checked(topic)
        with self._lock:
            found = [
                each for each in self._subscriptions if _is(each.topic, topic) and each.listener == listener
            ]
            return self._remove(lambda each: each in found[-1:])

    def remove_all_listeners(self, topic: Topic | None = None) -> Self:
        """Of one topic, or of all. Children stay attached."""
        checked = None if topic is None else self._checked(topic)
        return self._remove(lambda each: checked is None or _is(each.topic, checked))

    def attach_child(self, child: AgentEventBus, id: str) -> Self:
        """Forwards the events of `child` to this bus, as those of the sub-agent `id`."""
        if not isinstance(id, str):
            raise TypeError(f"a sub-agent's id is a string, not {id!r}")
        if self._leads_to(child):
            raise ValueError("a bus cannot be attached to itself, or below one of its own children")
        with child._lock:
            if (self, id) not in child._parents:
                child._parents += ((self, id),)
        return self

    def emit(self, event: Event) -> bool:
        """Returns whether anyone listened, here or on a bus that the event was forwarded to."""
        listeners = self._routes.get(type(event))
        if listeners and not self._parents:
            call_now(listeners, event)
            return True
        heard = self._spread(event)
        if not heard and event.type == "error":
            # The event itself can hold prompts and credentials.
            activities = [step.activity for step in Tracker().add(event)]
            messages = [masked(each.message) for each in activities if isinstance(each, Error)]
            log.error("Nobody listens to an error event%s", "".join(f": {_brief(each)}" for each in messages))
        return heard

    def _spread(self, event: Event) -> bool:
        listeners = self._routes.get(type(event))
        if listeners is None:
            listeners = self._route(event)
        call_now(listeners, event)
        heard = bool(listeners)
        for parent, id in self._parents:
            if (forwarded := _forwarded(event, id)) is not None:
                heard |= parent._spread(forwarded)
        return heard

    def _route(self, event: Event) -> tuple[Listener, ...]:
        if not isinstance(event, Event):
            raise TypeError(f"emit takes an event, not a {type(event).__name__}; parse it first")
        with self._lock:
            route = tuple(each.call for each in self._subscriptions if each.covers(event))
            if not isinstance(event, UntypedEvent):  # whose class does not tell its type
                self._routes[type(event)] = route
            return route

    def _add(self, subscription: _Subscription) -> Self:
        if not callable(subscription.listener):
            raise TypeError(f"a listener is a function, not {subscription.listener!r}")
        refuse_async(subscription.listener, "a bus")
        with self._lock:
            self._subscriptions.append(subscription)
            self._routes = {}
        return self

    def _remove(self, is_unwanted: Callable[[_Subscription], bool]) -> Self:
        with self._lock:
            self._subscriptions = [each for each in self._subscriptions if not is_unwanted(each)]
            self._routes = {}
        return self

    def _checked(self, topic: Topic) -> Topic:
        if not isinstance(topic, str):
            if isinstance(topic, type) and issubclass(topic, Event):
                return topic
            raise TypeError(f'a topic is an event class, a type name or "*", not {topic!r}')
        if topic == "*":
            return Event
        if topic not in (known := _known_types(*self._families)):
            raise ValueError(f"no family has the event type {topic!r}{suggestion(topic, known)}")
        return topic

    def _leads_to(self, bus: AgentEventBus) -> bool:
        return self is bus or any(parent._leads_to(bus) for parent, _ in self._parents)


def _forwarded(event: Event, child_id: str) -> Event | None:
    forward = family.hooks.forward if (family := family_of(event)) else None
    try:
        forwarded: Event | None = forward(event, child_id) if forward else event
    except Exception:  # the agent is our caller
        log.exception("An event could not be given its sub-agent's id, and is forwarded as it is")
        return event
    return forwarded


def _is(subscribed: Topic, asked: Topic) -> bool:
    """Whether they are one topic. A class and its type name are, unless another class has that name too."""
    return subscribed == asked or subscribed == _type_name(asked) or asked == _type_name(subscribed)


def _type_name(topic: Topic) -> str | None:
    if isinstance(topic, str) or (family := family_of(topic)) is None:
        return None
    name = next((kind.type for kind in family.bundle.kinds if family.models.get(kind.name) is topic), None)
    return name if name and _known_types().count(name) == len(family.bundle.kinds_of(name)) == 1 else None


def _known_types(*others: Family[Any]) -> list[str]:
    families = dict.fromkeys([*FAMILIES.values(), *loaded_families(), *others])
    return [name for family in families for name in family.types]


def _brief(message: str) -> str:
    return printable(shorten(message, 200))
