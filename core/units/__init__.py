"""Lexical units by Dice and Gravity, after Daudaravičius (2010)."""
