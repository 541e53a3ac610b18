"""The record in words: each stored roll and event as an audience sees it, exports, and luck."""
