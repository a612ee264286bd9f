//! A hunter's beliefs and its director.
