"""pokermodel.cards"""
