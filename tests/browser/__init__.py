"""Tests in real Chromium. A package, so that the browser closes when they end."""
