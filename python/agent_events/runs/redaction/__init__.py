"""Makes a log fit to publish. What is written comes from the schemas and the mappers, not from the log."""

from .redactor import Redactor as Redactor
