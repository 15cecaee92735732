"""What frameworks reach by names in strings. Each file recognises the idioms of one."""
