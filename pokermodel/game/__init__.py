"""pokermodel.game"""
