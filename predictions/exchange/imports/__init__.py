"""From a cuff app, Apple Health or a portal to dated facts, once the person has seen what the file holds."""
