"""Student copies of solved notebooks."""
